/* SPDX-License-Identifier: GPL-2.0-only */
/* One control verb: what it asked for, and why it failed. */
#ifndef COLLECT_VERBS_CALL_H
#define COLLECT_VERBS_CALL_H

#include <rdma/ib_user_verbs.h>

#include "event/event.h"
#include "kernel/route.h"
#include "probe/bpf/verbs.h"

#define CAUSE_SIZE 512

/* A call, with what has been looked up about it. */
struct call {
	const struct verb_call *raw;
	const char *device_name;     /* NULL if it is not known */
	const struct device *device; /* NULL if it is not there now */
	bool is_in_our_netns;
};

/* What a modify_qp asks for. A DEVX command is put into the terms of verbs. */
struct ib_uverbs_modify_qp modification_of(const struct verb_call *call);

static inline bool is_registration(const struct verb_call *call)
{
	return call->verb == VERB_REG_MR || call->verb == VERB_REG_UMEM;
}

/* Of a modify_qp with a path, or of a resolution. False if the call has none. */
bool call_peer(const struct verb_call *call, struct mad_address *peer);

/* The lookup that the kernel makes for a resolution. False if it has no IP address. */
bool resolution_query(const struct verb_call *call, struct route_query *query);

/* One sentence, or NULL if the facts show no cause. */
const char *call_cause(const struct call *call, char text[CAUSE_SIZE]);
/* Adds its name, arguments and outcome to an event that has its cause. */
void call_add_fields(struct event *event, const struct verb_call *call);

#endif
