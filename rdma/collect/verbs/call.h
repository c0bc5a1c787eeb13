/* SPDX-License-Identifier: GPL-2.0-only */
/* One control verb: what it asked for, and why it failed. */
#ifndef COLLECT_VERBS_CALL_H
#define COLLECT_VERBS_CALL_H

#include <rdma/ib_user_verbs.h>

#include "collect/cause.h"
#include "collect/stream.h"
#include "kernel/route.h"

/* A call, with what has been looked up about it. */
struct call {
	const struct verb_call *raw;
	struct caller caller;
	struct event_link link; /* without a name if its device is not known */
	/* These two are of the namespace that this thread is in. */
	struct kernel *kernel;
	const struct device *device; /* NULL if it is not there now */
	bool is_in_callers_netns;
	struct stream *stream;
	struct call_devices *devices;
};

/* What a modify_qp asks for. A DEVX command and an address handle are put into those terms. */
struct ib_uverbs_modify_qp modification_of(const struct verb_call *call);

static inline bool is_registration(const struct verb_call *call)
{
	return call->verb == VERB_REG_MR || call->verb == VERB_REG_UMEM;
}

static inline bool is_of_cm(const struct verb_call *call)
{
	return call->verb >= VERB_RESOLVE_ADDR;
}

/* Of a call with a path, or of a resolution. False if the call has none. */
bool call_peer(const struct verb_call *call, struct mad_address *peer);

/* Of a call of rdma_cm; 0 if it names none. */
uint16_t call_source_port(const struct verb_call *call);

/* The lookup that the kernel makes for a call of rdma_cm. False if it has no IP address. */
bool resolution_query(const struct verb_call *call, struct route_query *query);

/* Its port as it was after the call. NULL if that cannot be read. */
const struct port *call_port(const struct call *call, const struct device *device, uint32_t number);

/* Adds its name, arguments and outcome to an event that has its cause. */
void call_add_fields(struct event *event, const struct verb_call *call);

#endif
