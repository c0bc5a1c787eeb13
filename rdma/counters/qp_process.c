// SPDX-License-Identifier: GPL-2.0-only
/* Whose a QP counter is. The kernel says so only if it binds by pid. */
#include <errno.h>
#include <stdio.h>

#include "base/bytes.h"
#include "counters/qp_process.h"
#include "kernel/schema.h"
#include "sys/process.h"

/* Sets no pid if they belong to several, or to none that can be seen. */
static int find_process_of_qps(struct counter_set *set, const struct device *device,
			       const struct counter_qps *qps)
{
	uint32_t thread = 0, process = 0;

	for (size_t i = 0; i < qps->count; i++) {
		struct nlmsghdr *request = device_request(device, set->port,
							  RDMA_NLDEV_CMD_RES_QP_GET);
		struct attrs reply;
		int err;

		mnl_attr_put_u32(request, ATTR(RES_LQPN), qps->numbers[i]);
		err = nldev_get(request, &reply);
		/* It has been destroyed, or has no port yet. */
		if (err == -ENOENT || err == -EAGAIN ||
		    (thread && attrs_uint(&reply, ATTR(RES_PID)) == thread))
			continue;
		thread = attrs_uint(&reply, ATTR(RES_PID));
		if (err || !thread || (process && process_of_thread(thread) != process))
			return err;
		process = process_of_thread(thread);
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
	snprintf(
		set->comm, sizeof(set->comm), "%s",
		(set->pid ? process_name_cached(&device->kernel->process_names, set->pid) : NULL) ?:
			"");
	return err;
}
