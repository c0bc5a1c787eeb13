/* SPDX-License-Identifier: GPL-2.0-only */
/* Which QPs retry without progress. */
#ifndef COLLECT_QP_STALLS_H
#define COLLECT_QP_STALLS_H

#include "collect/qp/watch.h"

/* Its counters of retries have risen within the time of a stall. */
bool is_retrying(const struct watched_device *watched, const struct watched_port *port);

/* The same, or no counter would say. */
bool may_be_retrying(struct watched_device *watched, const struct tracked_qp *qp);

/* From a look at the QP: the PSN that it sends next, or all that mlx5's firmware says. */
void stalls_take_sent(struct watched_device *watched, struct tracked_qp *qp, uint32_t psn);
void stalls_take_context(struct watched_device *watched, struct tracked_qp *qp,
			 const struct devx_context *context);

void stalls_judge(struct watched_device *watched);

#endif
