// SPDX-License-Identifier: GPL-2.0-only
#include "collect/qp/devx_requests.h"
#include "kernel/devx.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "probe/verb_calls.h"

int devx_requests_follow(struct devx_requests *requests, const struct device *device)
{
	char reason[PROBE_REASON_SIZE];
	struct verbs_node node;
	int err = devx_support(device);

	if (err <= DEVX_ABSENT)
		return err;
	err = verbs_node_of(device, &node);
	if (err)
		return err;
	id_map_set(&requests->devices, kernel_device_number(node.number),
		   (void *)(uintptr_t)(device->index + 1));
	if (requests->has_tried)
		return 0;
	requests->has_tried = true;
	requests->probes = verb_calls_open(&(struct verbs_control){ .wanted = DEVX_TRANSITIONS },
					   reason);
	/* Without the other probes, the same has been said of every QP. */
	if (!requests->probes && requests->paths->probes)
		notice("Note: a DEVX QP that its owner leaves in ERR shows as failed. Cannot probe the kernel: %s.",
		       reason);
	return 0;
}

static bool take_call(const void *sample, size_t size __maybe_unused, void *context)
{
	const struct verb_call *call = sample;
	struct devx_requests *requests = context;
	uintptr_t device = (uintptr_t)id_map_get(&requests->devices, call->node);
	const struct qp_path request = {
		.device_index = device - 1,
		.qpn = devx_number(call->devx.command),
		.is_request = true,
		.asks_for_error = devx_opcode(call->devx.command) == DEVX_2ERR,
	};

	if (device)
		qp_paths_add(requests->paths, &request);
	return true;
}

void devx_requests_read(struct devx_requests *requests)
{
	if (requests->probes)
		probes_read(requests->probes, take_call, requests);
}

void devx_requests_close(struct devx_requests *requests)
{
	if (requests->probes)
		probes_close(requests->probes);
	id_map_free(&requests->devices, NULL);
}
