// SPDX-License-Identifier: GPL-2.0-only
#include "probe/verb_calls.h"

#define NO_RESOLUTION "rdma_cm's address and route resolution will not show"

DECLARE_BPF_OBJECT(verbs);

/* These come first. */
#define IOCTL_HOOKS 3

static const struct hook hooks[] = {
	{ "exiting", RAW_TRACEPOINT, NULL, "sched_process_exit", NULL, NULL },
	{ "returning", SLOW_RETURN, "ib_uverbs", "ib_uverbs_ioctl", NULL, NULL },
	{ "entering", ENTRY, "ib_uverbs", "ib_uverbs_ioctl", NULL, NULL },
	{ "resolved", ENTRY, "rdma_ucm", "ucma_event_handler", NO_RESOLUTION, NULL },
	{ "asked_to_resolve", SLOW_RETURN, "rdma_cm", "rdma_resolve_addr", NO_RESOLUTION, NULL },
	{ "asked_to_resolve", SLOW_RETURN, "rdma_cm", "rdma_resolve_route", NO_RESOLUTION, NULL },
	{ "resolving_address", ENTRY, "rdma_cm", "rdma_resolve_addr", NO_RESOLUTION, NULL },
	{ "resolving_route", ENTRY, "rdma_cm", "rdma_resolve_route", NO_RESOLUTION, NULL },
};

struct probes *verb_calls_open(const struct verbs_control *control, char reason[PROBE_REASON_SIZE])
{
	static const struct probe_set all = { verbs_bpf, verbs_bpf_end, hooks, ARRAY_SIZE(hooks),
					      false },
				      without_cm = { verbs_bpf, verbs_bpf_end, hooks, IOCTL_HOOKS,
						     false };

	return probes_open(control->wanted == DEVX_TRANSITIONS ? &without_cm : &all, control,
			   reason);
}
