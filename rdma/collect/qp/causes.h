/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a QP has failed or stalled, by its path and by its port's counters. */
#ifndef COLLECT_QP_CAUSES_H
#define COLLECT_QP_CAUSES_H

#include "collect/cause.h"
#include "collect/qp/path.h"

struct qp_failure {
	struct watched_device *watched;
	enum fate fate;
	struct kernel *kernel; /* of the owner's namespace, or NULL */
	const struct tracked_qp *qp;
	bool has_one_peer; /* if not, the QP is only one of those that could be meant */
	uint64_t time_ns;
	unsigned int symptoms;
	struct path_facts facts;
};

/* NULL if the facts show none. */
const char *qp_cause(struct qp_failure *failure, struct cause *cause);

#endif
