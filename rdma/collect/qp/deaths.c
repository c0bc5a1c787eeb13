// SPDX-License-Identifier: GPL-2.0-only
#include "collect/qp/deaths.h"
#include "collect/qp/report.h"

/* A process that is killed with traffic in flight can cause these, as its memory goes before its QPs. */
#define SYMPTOMS_OF_TEARDOWN (SYMPTOM_BAD_ACCESS | SYMPTOM_FAILED_COMPLETION)

/* A program hears of a device's failure as soon as we do, and may be quicker. */
#define HEAD_START_NS NS_PER_SECOND

/* An ERR that was seen after its owner had begun to end it tells nothing. */
static bool has_failed(const struct tracked_qp *qp)
{
	return qp->failed_ns && qp->is_failure_certain && !qp->is_settled &&
	       (!qp->ended_ns || qp->ended_ns > qp->failed_ns);
}

static bool was_seen_to_wait(const struct tracked_qp *qp)
{
	return qp->waiting_since_ns && qp->waiting_ns > qp->waiting_since_ns;
}

/* Whether the counters show a failure that no teardown can cause. Older kernels have none for exceeded retries. */
static bool blames_network(const struct counter_set *set)
{
	unsigned int symptoms = rises_recent(set, (struct event_count[MOST_RISES + 1]){ 0 });

	return symptoms & SYMPTOMS_OF_FAILURE & ~SYMPTOMS_OF_TEARDOWN ||
	       (symptoms & SYMPTOM_FAILED_COMPLETION && symptoms & SYMPTOMS_OF_RETRY &&
		!rises_can_show(set, SYMPTOM_TIMEOUTS_EXCEEDED));
}

/* Memory that is paged on demand goes even before the device is closed. */
static bool has_failed_in_dying(const struct watched_device *watched, const struct tracked_qp *qp)
{
	return !watched->is_rxe && qp->owner->exited_ns &&
	       qp->owner->exited_ns < qp->failed_ns + NS_PER_SECOND && !was_seen_to_wait(qp) &&
	       !blames_network(counters_of(watched, qp->port));
}

static bool is_suspect(const struct tracked_qp *qp)
{
	return has_failed(qp) || (qp->failed_ns && !qp->is_settled && !qp->ended_ns);
}

/* Returns whether any had been counted. @awaits_more is set for one that it is too early to judge. */
static bool report_failed(struct watched_device *watched, uint32_t number, bool *awaits_more)
{
	struct watched_port *port = &watched->ports[number];
	struct qp_collector *watch = watched->watch;
	uint64_t before_ns = watch->base.stream->is_draining ?
				     UINT64_MAX :
				     MIN(watch->sample_ns, settled_ns(watch));
	struct qp_set failed = { 0 };
	uint64_t counted = 0;

	for_each_qp(qp, qps_of(watched)) {
		if (port_of(watched, qp) != port || !is_suspect(qp))
			continue;
		if (!has_failed(qp) || qp->failed_ns >= before_ns) {
			*awaits_more |= qp->failed_ns < watched->listed_ns &&
					qp->failed_ns >= before_ns;
			continue;
		}
		if (!has_failed_in_dying(watched, qp))
			qp_set_add(&failed, qp);
		qp->is_settled = true;
		counted += !qp->is_uncounted;
	}
	port->deaths -= MIN(port->deaths, counted);
	port->listed_deaths -= MIN(port->listed_deaths, counted);
	report_each(watched, &failed, FATE_FAILED);
	return counted;
}

/* It has ended since the counter last stood still, and has not been seen well since that rose. */
static bool may_have_failed(const struct watched_device *watched, const struct watched_port *port,
			    const struct tracked_qp *qp, bool is_network)
{
	if (!qp->was_ready || qp->is_settled || qp->is_uncounted)
		return false;
	/* It has failed, or was made, too late to be among those that were counted. */
	if (qp->failed_ns > watched->listed_ns ||
	    (qp->ended_ns > watched->listed_ns && !qp->seen_ns && !qp->is_unreadable))
		return false;
	if (is_network ? !qp_is_reliable(qp) :
			 qp->owner->exited_ns && qp->ended_ns >= qp->owner->exited_ns)
		return false;
	if (!qp->ended_ns)
		return qp->is_unreadable;
	return qp->ended_ns >= port->deaths_since_ns &&
	       (qp->seen_ns < watched->listed_sample_ns || qp->seen_ns >= qp->ended_ns ||
		qp->is_unreadable || qp->failed_ns);
}

/* Retries take a while, so the QPs that have used them up may have been seen to wait. */
static void keep_waiting_ones(struct qp_set *set, const struct watched_port *port, bool is_rxe)
{
	size_t waiting = 0;

	for (size_t i = 0; i < set->count; i++) {
		struct tracked_qp *qp = set->qps[i];

		if ((qp->failed_ns && qp->failed_ns < qp->ended_ns) || was_seen_to_wait(qp) ||
		    (is_rxe && qp->waiting_ns)) {
			set->qps[i] = set->qps[waiting];
			set->qps[waiting++] = qp;
		}
	}
	if (waiting >= port->listed_deaths)
		set->count = waiting;
}

static void infer(struct watched_device *watched, uint32_t number)
{
	bool is_network = blames_network(counters_of(watched, number));
	struct watched_port *port = &watched->ports[number];
	struct qp_set possible = { 0 };

	for_each_qp(qp, qps_of(watched)) {
		if (port_of(watched, qp) == port &&
		    may_have_failed(watched, port, qp, is_network)) {
			qp_set_add(&possible, qp);
			qp->is_settled = qp->ended_ns;
		}
	}
	keep_waiting_ones(&possible, port, watched->is_rxe);
	report_inferred(watched, &possible, FATE_FAILED, port->listed_deaths);
	port->deaths -= port->listed_deaths;
	port->listed_deaths = 0;
}

/* Nothing else tells of it: it had waited for most of its retries when its owner gave it up. */
static bool has_timed_out(const struct tracked_qp *qp)
{
	return qp->is_uncounted && qp->ended_ns && !qp->is_settled && !has_failed(qp) &&
	       !qp->owner->exited_ns && was_seen_to_wait(qp) &&
	       qp->waiting_ns - qp->waiting_since_ns >= retrying_time_ns(qp) / 2 &&
	       qp->ended_ns - qp->waiting_since_ns < 4 * retrying_time_ns(qp);
}

void deaths_judge(struct watched_device *watched)
{
	struct qp_set timed_out = { 0 };
	bool has_suspects = false;

	for_each_qp(qp, qps_of(watched)) {
		has_suspects |= is_suspect(qp);
		if (has_timed_out(qp)) {
			qp_set_add(&timed_out, qp);
			qp->is_settled = true;
		}
	}
	report_inferred(watched, &timed_out, FATE_FAILED, timed_out.count);
	watched->watch->is_busy |= has_suspects;
	for (uint32_t number = 0; number <= watched->port_count; number++) {
		struct watched_port *port = &watched->ports[number];
		bool awaits_more = false;
		bool has_named = has_suspects && report_failed(watched, number, &awaits_more);

		if (port->listed_deaths && !awaits_more) {
			infer(watched, number);
			has_named = true;
		}
		if (!port->listed_deaths)
			port->deaths_since_ns = MAX(port->deaths_since_ns,
						    watched->listed_sample_ns);
		if (has_named && !port->deaths)
			rises_forget(counters_of(watched, number));
	}
}

void deaths_take_device(struct watched_device *watched)
{
	enum fate fate = watched->has_failed ? FATE_DEVICE_FAILED : FATE_DEVICE_GONE;
	struct qp_collector *watch = watched->watch;
	struct qp_set live = { 0 }, ended = { 0 };

	for_each_qp(qp, qps_of(watched)) {
		if (!qp_is_of_program(qp) || !qp->was_ready || qp->is_settled)
			continue;
		if (!qp->ended_ns || qp->ended_ns >= watched->lost_ns)
			qp_set_add(&live, qp);
		else if (watched->has_failed &&
			 qp->ended_ns + HEAD_START_NS >= watch->last_poll_ns &&
			 !qp->owner->exited_ns)
			qp_set_add(&ended, qp);
	}
	report_inferred(watched, &ended, fate, ended.count);
	report_each(watched, &live, fate);
	for_each_qp(qp, qps_of(watched)) {
		qp->is_settled = true;
		(qp->has_handle || watched->device ? qp_table_end : qp_table_remove)(
			watch->table, qp, watch->poll_ns);
	}
	watched->has_failed = false;
}
