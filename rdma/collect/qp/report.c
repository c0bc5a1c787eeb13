// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/memory.h"
#include "collect/qp/causes.h"
#include "collect/qp/report.h"

/* The QPs of a set that are being reported. */
struct report {
	struct watched_device *watched;
	enum fate fate;
	struct tracked_qp **qps;
	size_t count;
	/* If it is inferred: how many have met the fate, and how many jobs could be meant. */
	uint64_t inferred, jobs;
};

void qp_set_add(struct qp_set *set, struct tracked_qp *qp)
{
	*append(set->qps, set->count) = qp;
}

static uint64_t time_of(const struct report *report, const struct tracked_qp *qp)
{
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	if (report->fate == FATE_DEVICE_FAILED)
		return report->watched->lost_ns;
	return report->fate == FATE_FAILED ? qp->failed_ns ?: qp->ended_ns ?: now_ns : now_ns;
}

/* Of one QP, which stands for all of an inferred report. */
static void emit(const struct report *report, struct qp_failure *failure,
		 const struct tracked_qp *qp, const struct peer_list *peers)
{
	static const char *const types[] = { [FATE_STALLED] = "[QP_STALL]",
					     [FATE_RESUMED] = "[QP_RESUMED]",
					     [FATE_DEVICE_GONE] = NULL };
	const struct caller *caller = &qp->owner->caller;
	struct event_count counts[MOST_RISES + 1];
	struct cause cause = { 0 };
	struct event event;

	event_init_at(&event, types[report->fate] ?: "[QP_ERROR]",
		      report->fate == FATE_RESUMED ? SEVERITY_NOTICE :
		      report->jobs > 1		   ? SEVERITY_WARNING :
						     SEVERITY_ERROR,
		      &report->watched->link);
	failure->qp = qp;
	failure->time_ns = time_of(report, qp);
	failure->symptoms = rises_recent(
		qp->is_uncounted ? NULL : counters_of(report->watched, qp->port), counts);
	failure->has_one_peer = !peers || peers->count < 2;
	event.time_ns = boot_time_ns() + failure->time_ns;
	event.link.port = qp->port;
	event_set_caller(&event, caller);
	if (failure->has_one_peer)
		event.peer.address = peers && peers->count ? *peers->addresses :
							     path_peer(&qp->path.peer);
	event.peers = peers;
	event.count = MIN(report->inferred, report->count);
	event.cause = report->fate == FATE_RESUMED ? NULL : qp_cause(failure, &cause);
	event.fault = (uintptr_t)cause.format + report->jobs;

	if (!report->inferred || report->count == 1)
		event_add_number(&event, "lqpn", qp->path.qpn);
	event_add(&event, EVENT_PROCESS);
	if (!caller->pid && *caller->comm)
		event_add_text(&event, "module", caller->comm);
	event_add(&event, EVENT_PEER);
	event_add(&event, EVENT_TALLY);
	if (report->fate != FATE_RESUMED) {
		event_add(&event, EVENT_COUNTS, .key = "counters", .counts = counts);
		event_add(&event, EVENT_FLAG, .key = "inferred", .number = report->inferred);
		if (report->jobs > 1)
			event_add(&event, EVENT_NUMBER, .key = "possible_jobs",
				  .before = " (one of ", .after = " possible jobs)",
				  .number = report->jobs);
		event_add(&event, EVENT_CAUSE,
			  .before = event.cause ? " likely cause: " : " cause unknown");
	}
	collector_emit(&report->watched->watch->base, &event);
}

/* @kernel is NULL if the owner's namespace cannot be entered. */
static void emit_all(struct kernel *kernel, void *context)
{
	const struct report *report = context;
	struct qp_failure failure = { report->watched, report->fate, .kernel = kernel };
	struct peer_list peers = { 0 };

	for (size_t i = 0; i < report->count; i++) {
		const struct mad_address peer = path_peer(&report->qps[i]->path.peer);

		if (report->inferred)
			peer_list_add(&peers, &peer);
		else
			emit(report, &failure, report->qps[i], NULL);
	}
	if (report->inferred)
		emit(report, &failure, *report->qps, &peers);
}

static void emit_in_netns(struct report *report)
{
	struct stream *stream = report->watched->watch->base.stream;

	port_cache_sweep(&stream->ports);
	if (report->fate >= FATE_RESUMED ||
	    caller_run_in_netns(&(*report->qps)->owner->caller, stream->scope.kernel, emit_all,
				report))
		emit_all(NULL, report);
}

static int compare(uint64_t one, uint64_t other)
{
	return (one > other) - (one < other);
}

static int compare_netns(const struct tracked_qp *one, const struct tracked_qp *other)
{
	return compare(one->owner->caller.netns, other->owner->caller.netns);
}

/* A process outside any job counts as one. */
static int compare_jobs(const struct tracked_qp *one, const struct tracked_qp *other)
{
	const struct caller *first = &one->owner->caller, *second = &other->owner->caller;

	return strcmp(first->job, second->job)	?:
		       *first->job		? 0 :
	       compare(first->pid, second->pid) ?:
						  strcmp(first->comm, second->comm);
}

static int by_netns_and_number(const void *a, const void *b)
{
	const struct tracked_qp *one = *(struct tracked_qp *const *)a,
				*other = *(struct tracked_qp *const *)b;

	return compare_netns(one, other) ?: compare(one->path.qpn, other->path.qpn);
}

/* The rank that has met the failure is the first of its job to give up. */
static int by_job_and_end(const void *a, const void *b)
{
	const struct tracked_qp *one = *(struct tracked_qp *const *)a,
				*other = *(struct tracked_qp *const *)b;

	return compare_jobs(one, other) ?: compare(one->ended_ns - 1, other->ended_ns - 1);
}

static void report_groups(struct report report, struct qp_set *set,
			  int (*differs)(const struct tracked_qp *one,
					 const struct tracked_qp *other))
{
	for (size_t first = 0, end = 1; first < set->count; end++) {
		if (end < set->count && !differs(set->qps[first], set->qps[end]))
			continue;
		report.qps = set->qps + first;
		report.count = end - first;
		emit_in_netns(&report);
		first = end;
	}
	free(set->qps);
	*set = (struct qp_set){ 0 };
}

void report_each(struct watched_device *watched, struct qp_set *set, enum fate fate)
{
	if (set->count)
		qsort(set->qps, set->count, sizeof(void *), by_netns_and_number);
	report_groups((struct report){ watched, .fate = fate }, set, compare_netns);
}

void report_inferred(struct watched_device *watched, struct qp_set *set, enum fate fate,
		     uint64_t count)
{
	struct report report = { watched, fate, .inferred = count, .jobs = 1 };

	if (set->count)
		qsort(set->qps, set->count, sizeof(void *), by_job_and_end);
	/* If all have met it, there is no doubt about any job. */
	for (size_t i = 1; i < set->count && count < set->count; i++)
		report.jobs += compare_jobs(set->qps[i - 1], set->qps[i]) != 0;
	report_groups(report, set, compare_jobs);
}
