// SPDX-License-Identifier: GPL-2.0-only
/* Whether this process can register memory. */
#include <errno.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "check/check.h"
#include "kernel/verbs.h"
#include "sys/privilege.h"

#define TRIAL_BYTES (1 << 20)
/* Above the defaults of 64 KiB, 8 MiB and 64 MiB, at which real jobs fail. */
#define LEAST_LIMIT (256 << 20)
#define RAISE_THE_LIMIT "Set 'ulimit -l unlimited' for the job, or LimitMEMLOCK in its service."

/* Returns 0 or an errno. */
static int try_to_register(struct ibv_context *context)
{
	struct ibv_pd *pd = verbs.alloc_pd(context);
	struct ibv_mr *region;
	void *memory;
	int err;

	if (!pd)
		return errno;
	memory = zeroed(TRIAL_BYTES);
	region = verbs.reg_mr(pd, memory, TRIAL_BYTES, IBV_ACCESS_LOCAL_WRITE);
	err = region ? 0 : errno;
	if (region)
		verbs.dereg_mr(region);
	verbs.dealloc_pd(pd);
	free(memory);
	return err;
}

/* RLIM_INFINITY if it cannot bind this process. */
static rlim_t memlock_limit(void)
{
	rlim_t memory = (rlim_t)sysconf(_SC_PHYS_PAGES) * getpagesize();
	struct rlimit limit;

	if (has_capability(CAP_IPC_LOCK) || getrlimit(RLIMIT_MEMLOCK, &limit))
		return RLIM_INFINITY;
	return limit.rlim_cur < memory ? limit.rlim_cur : RLIM_INFINITY;
}

/* If the device does not open, only the limit is checked. */
static void check_memory(struct checked_port *checked)
{
	const char *reason;
	struct ibv_context *context = verbs_open(checked->device, &reason);
	int err = context ? try_to_register(context) : 0;
	struct verbs_node node;
	rlim_t limit = memlock_limit();

	if (context)
		verbs.close_device(context);
	else if (verbs_node_of(checked->device, &node))
		return;
	if (limit < TRIAL_BYTES || (err == ENOMEM && limit < 2UL * TRIAL_BYTES))
		cure(found(checked, LEVEL_FAIL,
			   "The limit on locked memory is %ju KiB, too little to register 1 MiB.",
			   (uintmax_t)limit >> 10),
		     RAISE_THE_LIMIT);
	else if (err)
		cure(found(checked, LEVEL_FAIL, "Cannot register 1 MiB of memory: %s.",
			   strerror(err)),
		     "Check the cgroup's rdma.max, and the kernel's log.");
	else if (limit != RLIM_INFINITY)
		cure(found(checked, limit < LEAST_LIMIT ? LEVEL_FAIL : LEVEL_WARNING,
			   "A process can register only %ju KiB of memory.",
			   (uintmax_t)limit >> 10),
		     RAISE_THE_LIMIT);
	else if (context)
		found(checked, LEVEL_OK, "Memory can be registered, without a limit.");
}

const struct check memory_check = { .of_port = check_memory };
