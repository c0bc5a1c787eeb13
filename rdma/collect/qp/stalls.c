// SPDX-License-Identifier: GPL-2.0-only
#include "collect/qp/report.h"
#include "collect/qp/stalls.h"

bool is_retrying(const struct watched_device *watched, const struct watched_port *port)
{
	return port->retried_ns && watched->watch->poll_ns < port->retried_ns + STALL_NS;
}

bool may_be_retrying(struct watched_device *watched, const struct tracked_qp *qp)
{
	return qp->is_uncounted || is_retrying(watched, port_of(watched, qp));
}

static void take_psn(struct watched_device *watched, struct tracked_qp *qp, uint32_t psn,
		     bool has_moved)
{
	struct watched_port *port = port_of(watched, qp);

	if (has_moved && qp->has_psn && qp_is_reliable(qp)) {
		port->progress_ns = qp->is_uncounted ? port->progress_ns : qp->seen_ns;
		qp->has_resumed = qp->is_stalled;
	}
	if (has_moved || !qp->has_psn) {
		qp->psn = psn;
		qp->has_psn = true;
		qp->waiting_since_ns = qp->waiting_ns = 0;
	}
	/* What it did during earlier retries of the port no longer counts. */
	if (!qp->is_uncounted && qp->waiting_since_ns < port->retrying_since_ns)
		qp->waiting_since_ns = qp->waiting_ns < port->retrying_since_ns ? 0 :
										  qp->waiting_ns;
}

/* A retry goes back to the oldest packet without an answer, so only a new highest is progress. */
void stalls_take_sent(struct watched_device *watched, struct tracked_qp *qp, uint32_t psn)
{
	take_psn(watched, qp, psn, psn_distance(psn, qp->psn) >= PSN_WINDOW);
}

void stalls_take_context(struct watched_device *watched, struct tracked_qp *qp,
			 const struct devx_context *context)
{
	if (context->state != QP_RTS)
		return;
	qp->has_psn &= qp->shows_waiting;
	qp->shows_waiting = true;
	if (psn_distance(context->acked_psn, context->send_psn) < PSN_WINDOW)
		take_psn(watched, qp, context->acked_psn, context->acked_psn != qp->psn);
	else
		stalls_take_sent(watched, qp, context->send_psn);
	qp->waiting_ns = context->awaits_ack ? qp->seen_ns : 0;
	qp->waiting_since_ns = context->awaits_ack ? qp->waiting_since_ns ?: qp->seen_ns : 0;
}

static bool can_stall(const struct tracked_qp *qp)
{
	return qp_is_reliable(qp) && qp_is_in_use(qp) && qp->state == QP_RTS && !qp->failed_ns &&
	       !qp->is_settled;
}

/* It was seen to wait at two times that far apart, and at the same PSN after the second. */
static bool has_stalled(const struct tracked_qp *qp)
{
	return qp->waiting_since_ns &&
	       MIN(qp->waiting_ns, qp->seen_ns) >= qp->waiting_since_ns + STALL_NS;
}

/* An idle QP looks like a stalled one. But if the port has retried all along, and none has moved, one is stalled. */
static void infer(struct watched_device *watched, struct watched_port *port)
{
	uint64_t due_ns = MAX(port->retrying_since_ns, port->progress_ns) + STALL_NS;
	struct qp_set possible = { 0 };

	if (port->has_told_of_stall || port->retried_ns < due_ns)
		return;
	for_each_qp(qp, qps_of(watched))
		if (port_of(watched, qp) == port && can_stall(qp) && !qp->is_uncounted &&
		    (!qp->has_psn || qp->seen_ns < due_ns || qp->waiting_since_ns))
			return;
	for_each_qp(qp, qps_of(watched)) {
		if (port_of(watched, qp) == port && can_stall(qp) && !qp->is_uncounted &&
		    !qp->shows_waiting && !qp->is_stalled) {
			qp_set_add(&possible, qp);
			qp->is_stalled = true;
		}
	}
	report_inferred(watched, &possible, FATE_STALLED, 1);
	port->has_told_of_stall = true;
}

void stalls_judge(struct watched_device *watched)
{
	struct qp_set stalled = { 0 }, resumed = { 0 };

	for_each_qp(qp, qps_of(watched)) {
		if (!can_stall(qp))
			continue;
		if (qp->has_resumed) {
			qp_set_add(&resumed, qp);
			qp->is_stalled = qp->has_resumed = false;
		} else if (!qp->is_stalled && has_stalled(qp) && may_be_retrying(watched, qp)) {
			qp_set_add(&stalled, qp);
			qp->is_stalled = true;
		}
	}
	report_each(watched, &resumed, FATE_RESUMED);
	report_each(watched, &stalled, FATE_STALLED);
	for_each_in(port, watched->ports, watched->port_count + 1)
		if (is_retrying(watched, port))
			infer(watched, port);
}
