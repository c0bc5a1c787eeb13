/* SPDX-License-Identifier: GPL-2.0-only */
/* The events for QPs that have failed or stalled. */
#ifndef COLLECT_QP_REPORT_H
#define COLLECT_QP_REPORT_H

#include "collect/qp/watch.h"

/* All zero, it is empty. */
struct qp_set {
	struct tracked_qp **qps;
	size_t count;
};

void qp_set_add(struct qp_set *set, struct tracked_qp *qp);

/* An event for each. Both empty @set. */
void report_each(struct watched_device *watched, struct qp_set *set, enum fate fate);

/* @count of them have met that fate, and it is not known which. An event for each job. */
void report_inferred(struct watched_device *watched, struct qp_set *set, enum fate fate,
		     uint64_t count);

#endif
