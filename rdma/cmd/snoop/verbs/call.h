/* SPDX-License-Identifier: GPL-2.0-only */
/* One control verb: why it failed, and its line. */
#ifndef SNOOP_VERBS_CALL_H
#define SNOOP_VERBS_CALL_H

#include <rdma/ib_user_verbs.h>

#include "cli/args.h"
#include "kernel/device.h"
#include "kernel/route.h"
#include "mad/record.h"
#include "probe/bpf/verbs.h"

#define CAUSE_SIZE 512

/* A call, with what has been looked up about it. */
struct call {
	const struct verb_call *raw;
	uint64_t time_ns;	     /* by the wall clock */
	const char *device_name;     /* NULL if it is not known */
	const struct device *device; /* NULL if it is not there now */
	bool is_in_our_netns;
	const char *purpose; /* of a failure that the caller expected, or else NULL */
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
void call_print(const struct call *call);

int snoop_verbs(struct args *args);

#endif
