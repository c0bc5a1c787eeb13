// SPDX-License-Identifier: GPL-2.0-only
/* Whose a QP counter is. The kernel says so only if it binds by pid. */
#include <stdio.h>

#include "base/bytes.h"
#include "counters/qp_process.h"
#include "kernel/schema.h"
#include "sys/process.h"

/* 0 if they belong to several, or to none that can be seen. */
static uint32_t process_of_qps(const struct device *device, uint32_t port,
			       const struct counter_qps *qps)
{
	uint32_t thread = 0, process = 0;

	for (size_t i = 0; i < qps->count; i++) {
		struct nlmsghdr *request = device_request(device, port, RDMA_NLDEV_CMD_RES_QP_GET);
		struct attrs reply;

		mnl_attr_put_u32(request, ATTR(RES_LQPN), qps->numbers[i]);
		if (nldev_get(request, &reply) ||
		    (thread && attrs_uint(&reply, ATTR(RES_PID)) == thread))
			continue;
		thread = attrs_uint(&reply, ATTR(RES_PID));
		if (!thread || (process && process_of_thread(thread) != process))
			return 0;
		process = process_of_thread(thread);
	}
	return process;
}

void qp_counter_find_process(struct counter_set *set, const struct device *device,
			     const struct attrs *counter, const struct counter_qps *qps)
{
	uint32_t thread = attrs_uint(counter, ATTR(RES_PID));
	uint64_t hash = hash_mix(1, thread);

	/* A request for each QP is too much for every sample. */
	for (size_t i = 0; i < qps->count; i++)
		hash = hash_mix(hash, qps->numbers[i]);
	if (hash == set->qps_hash)
		return;
	set->qps_hash = hash;

	if (thread)
		set->pid = process_of_thread(thread);
	else
		set->pid = process_of_qps(device, set->port, qps);
	snprintf(
		set->comm, sizeof(set->comm), "%s",
		(set->pid ? process_name_cached(&device->kernel->process_names, set->pid) : NULL) ?:
			"");
}
