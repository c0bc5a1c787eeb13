// SPDX-License-Identifier: GPL-2.0-only
/* Whether this process can do what a job begins with: open the device, and register memory. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/memory.h"
#include "cmd/link/check/check.h"
#include "kernel/verbs.h"
#include "sys/privilege.h"
#include "sys/textfile.h"

#define TRIAL_BYTES (1 << 20)
#define RAISE_THE_LIMIT "Set 'ulimit -l unlimited' for the job, or LimitMEMLOCK in its service."

static bool node_opens(const struct subject *subject, const char *name, dev_t number)
{
	struct stat status;
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/dev/infiniband/%s", name);
	if (!stat(path, &status) && (!S_ISCHR(status.st_mode) || status.st_rdev != number)) {
		cure(found(subject, LEVEL_FAIL, "%s is not the kernel's device %u:%u.", path,
			   major(number), minor(number)),
		     "Make the node anew; restart a container that is older than the driver.");
		return false;
	}
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd >= 0)
		close(fd);
	else if (errno == ENOENT)
		cure(found(subject, LEVEL_FAIL, "%s does not exist.", path),
		     "Pass the node into the container, or have udev make it.");
	else
		cure(found(subject, LEVEL_FAIL, "Cannot open %s: %s.", path, strerror(errno)),
		     "Check its mode, and which devices the cgroup allows.");
	return fd >= 0;
}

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

/* Without @context, only the limit is checked. */
static void check_memory(const struct subject *of_verbs, struct ibv_context *context)
{
	const struct subject subject = { of_verbs->device, of_verbs->port, of_verbs->report,
					 "memory" };
	int err = context ? try_to_register(context) : 0;
	rlim_t limit = memlock_limit();

	if (limit < TRIAL_BYTES || (err == ENOMEM && limit < 2UL * TRIAL_BYTES))
		cure(found(&subject, LEVEL_FAIL,
			   "The limit on locked memory is %ju KiB, too little to register 1 MiB.",
			   (uintmax_t)limit >> 10),
		     RAISE_THE_LIMIT);
	else if (err)
		cure(found(&subject, LEVEL_FAIL, "Cannot register 1 MiB of memory: %s.",
			   strerror(err)),
		     "Check the cgroup's rdma.max, and the kernel's log.");
	else if (limit != RLIM_INFINITY)
		cure(found(&subject, LEVEL_WARNING,
			   "A process can register only %ju KiB of memory.",
			   (uintmax_t)limit >> 10),
		     RAISE_THE_LIMIT);
	else if (context)
		found(&subject, LEVEL_OK, "Memory can be registered, without a limit.");
}

static void check_provider(const struct subject *subject, const struct verbs_node *node)
{
	const char *reason;
	struct ibv_context *context = verbs_open(subject->device, &reason);

	if (context)
		found(subject, LEVEL_OK, "libibverbs opens the device, through %s.", node->name);
	else if (!HAS_VERBS)
		found(subject, LEVEL_UNCHECKED,
		      "Neither the provider nor a registration was tried: %s.", reason);
	else
		cure(found(subject, LEVEL_FAIL, "Cannot open the device: %s.", reason),
		     "Check that libibverbs and the driver's provider are installed.");
	check_memory(subject, context);
	if (context)
		verbs.close_device(context);
}

void check_verbs(const struct subject *subject)
{
	struct verbs_node node;
	int err = verbs_node_of(subject->device, &node);

	if (err && err != -ENOENT && err != -EOPNOTSUPP)
		cure(found(subject, LEVEL_FAIL, "The kernel does not name its node: %s.",
			   strerror(-err)),
		     "Look for the driver's messages in the kernel's log.");
	else if (err && access("/sys/class/infiniband_verbs", F_OK))
		cure(found(subject, LEVEL_FAIL, "The kernel offers no verbs to programs."),
		     "Run 'modprobe ib_uverbs'.");
	else if (err)
		cure(found(subject, LEVEL_WARNING, "Its driver offers no verbs to programs."),
		     "Use it only for the kernel's clients and for management.");
	else if (node_opens(subject, node.name, node.number))
		check_provider(subject, &node);
}

/* sysfs is read because asking netlink for the node would load the module. */
void check_rdma_cm(const struct subject *subject)
{
	char text[32], *minor;
	int err = textfile_read(text, sizeof(text), "/sys/class/misc/rdma_cm/dev");
	unsigned int major = strtoul(text, &minor, 10);

	if (err && access("/sys/class/misc", F_OK))
		found(subject, LEVEL_UNCHECKED, "Cannot read /sys/class/misc: %s.",
		      strerror(errno));
	else if (err || *minor != ':')
		cure(found(subject, LEVEL_WARNING,
			   "rdma_ucm is not loaded, so there is no /dev/infiniband/rdma_cm."),
		     "Run 'modprobe rdma_ucm' if jobs connect through librdmacm.");
	else if (node_opens(subject, "rdma_cm", makedev(major, strtoul(minor + 1, NULL, 10))))
		found(subject, LEVEL_OK, "/dev/infiniband/rdma_cm opens.");
}
