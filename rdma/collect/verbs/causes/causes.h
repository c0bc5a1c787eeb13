/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a verb failed. An errno only says which facts to look at. */
#ifndef COLLECT_VERBS_CAUSES_CAUSES_H
#define COLLECT_VERBS_CAUSES_CAUSES_H

#include "collect/verbs/devices.h"

#define VERB(name) (1U << VERB_##name)
#define ANY_VERB (~0U)

/* A table is in the order in which the kernel tests its rows, and its last has no verbs. */
struct verb_cause {
	unsigned int verbs;
	int errors[8];
	/* NULL if the facts do not show it. */
	const char *(*explain)(const struct call *call, struct cause *cause);
};

extern const struct verb_cause memory_causes[], limit_causes[], path_causes[], cm_causes[],
	argument_causes[];

/* What path_causes and cm_causes share. */
const char *out_of_reach(const struct call *call, const struct route_query *query,
			 struct cause *cause);

/* Takes note of who has bound a port of rdma_cm, for when that process has gone. */
void note_port_holder(const struct call *call);

#endif
