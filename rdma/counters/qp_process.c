// SPDX-License-Identifier: GPL-2.0-only
/* Whose a QP counter is. The kernel says so only if it binds by pid. */
#include <errno.h>
#include <stdio.h>

#include "base/bytes.h"
#include "counters/qp_process.h"
#include "kernel/owners.h"
#include "kernel/schema.h"
#include "sys/process.h"

/* Sets no pid if they belong to several, or to none that can be seen. */
static int find_process_of_qps(struct counter_set *set, const struct device *device,
			       const struct counter_qps *qps)
{
	uint32_t process = 0, other;
	struct attrs qp;

	for (size_t i = 0; i < qps->count; i++) {
		int err = object_get(device, set->port, &qp_kind, qps->numbers[i], &qp);

		/* It has been destroyed, or has no port yet. */
		if (err == -ENOENT || err == -EAGAIN)
			continue;
		other = err ? 0 : object_process(device, &qp);
		if (!other || (process && other != process))
			return err;
		process = other;
	}
	set->pid = process;
	return 0;
}

int qp_counter_find_process(struct counter_set *set, const struct device *device,
			    const struct attrs *counter, const struct counter_qps *qps)
{
	uint32_t thread = attrs_uint(counter, ATTR(RES_PID));
	uint64_t hash = hash_mix(1, thread);
	int err;

	/* A request for each QP is too much for every sample. */
	for (size_t i = 0; i < qps->count; i++)
		hash = hash_mix(hash, qps->numbers[i]);
	if (hash == set->qps_hash)
		return 0;

	set->pid = thread ? process_of_thread(thread) : 0;
	err = thread ? 0 : find_process_of_qps(set, device, qps);
	set->qps_hash = err ? 0 : hash;
	job_of_process(set->job, set->pid);
	snprintf(
		set->comm, sizeof(set->comm), "%s",
		(set->pid ? process_name_cached(&device->kernel->process_names, set->pid) : NULL) ?:
			"");
	return err;
}
