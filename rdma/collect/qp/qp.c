// SPDX-License-Identifier: GPL-2.0-only
/* QPs are polled at a bounded rate, since asking about each costs a firmware command. */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/qp/causes.h"
#include "collect/qp/devx_requests.h"
#include "collect/qp/qp.h"
#include "collect/stream.h"
#include "kernel/each_object.h"
#include "kernel/owners.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "probe/hidden_qps.h"
#include "sys/loop.h"
#include "sys/process.h"

#define QPS_A_SECOND 200

/* How much faster they are polled while errors keep rising. */
#define URGENCY 5

struct watched_qp {
	uint32_t number, port, pid;
	enum {
		IS_WELL,
		IS_SUSPECT, /* in ERR, which without a probe may be the first step of its end */
		HAS_FAILED,
		IS_SETTLED,
	} health;
	struct mad_address peer;
	uint64_t seen; /* in which dump */
};

struct watched_device {
	struct qp_collector *watch;
	const struct device *device; /* during a poll */
	uint32_t index;
	struct id_map qps;
	struct hidden_qps hidden; /* at the last poll */
	size_t next_slot;
	uint64_t count, dumps; /* the summary's, at the last of these */
	uint64_t next_urgent_ns;
	bool is_stale, is_urgent, has_told;
};

struct qp_collector {
	struct collector base;
	struct sampler counters;
	struct qp_paths paths;
	struct hidden_listing hidden;
	struct devx_requests requests;
	struct id_map devices;
	size_t turn;
	/* How many QPs may be listed now. A dump can leave a debt. */
	double allowance;
	uint64_t last_poll_ns;
	bool has_started, has_failures, has_told, has_told_of_hidden;
};

static void take_qp(const struct attrs *attrs, const struct counter_qps *qps __maybe_unused,
		    void *context)
{
	struct watched_device *watched = context;
	struct qp_collector *watch = watched->watch;
	uint32_t number = attrs_uint(attrs, ATTR(RES_LQPN)),
		 state = attrs_uint(attrs, ATTR(RES_STATE));
	struct watched_qp *qp = id_map_get(&watched->qps, number) ?: zeroed(sizeof(*qp));
	bool is_driver_qp = attrs_uint(attrs, ATTR(RES_TYPE)) == QP_TYPE_DRIVER;
	const struct cm_peer *cm;
	const struct qp_path *path;

	watch->allowance--;
	id_map_set(&watched->qps, number, qp);
	qp->number = number;
	qp->port = attrs_uint(attrs, ATTR(PORT_INDEX));
	qp->seen = watched->dumps;
	if ((state != QP_ERR && state != QP_SQE) || !watch->has_started) {
		qp->health = state != QP_ERR && state != QP_SQE ? IS_WELL : IS_SETTLED;
		return;
	}
	if (qp->health >= HAS_FAILED)
		return;

	/* These send requests, which ends @attrs if it is a lone reply. */
	qp->pid = object_process(watched->device, attrs);
	path = qp_paths_find(&watch->paths, watched->device, number);
	qp->peer = path ? path_peer(&path->peer) : (struct mad_address){ 0 };
	cm = qp_paths_ask_cm(&watch->paths, watched->device, number);
	if (cm && !qp->peer.has_gid && !qp->peer.has_lid)
		qp->peer = cm->address;

	/* The news of a DEVX request comes only as the call returns, so it gets one more poll. */
	if (qp_paths_is_ending(&watch->paths, watched->device, number) ||
	    (cm && cm->is_disconnected))
		qp->health = IS_SETTLED;
	else
		qp->health = (path && !is_driver_qp) || qp->health == IS_SUSPECT ? HAS_FAILED :
										   IS_SUSPECT;
	watch->has_failures |= qp->health == HAS_FAILED;
}

static void note_error(struct watched_device *watched, int err)
{
	read_errors_add(&watched->watch->counters.read_errors, watched->device, 0, NULL,
			"the QPs of", err);
}

static bool is_in_last_dump(void *qp, void *watched)
{
	return ((struct watched_qp *)qp)->seen == ((struct watched_device *)watched)->dumps;
}

static void look_at_hidden(struct watched_device *watched, struct hidden_qps *some)
{
	struct entries entries = { 0 };

	hidden_qps_query(&watched->watch->hidden, watched->device, some);
	hidden_qps_add(some, &entries);
	objects_each(&entries, &qp_kind, take_qp, watched);
	entries_free(&entries);
}

/* One pass: a QP that it skips is found by the next. */
static void look_at_all(struct watched_device *watched)
{
	const struct dump dump = { &qp_kind, watched->device, .driver_details = true };
	struct entries entries;
	int err = entries_dump(&entries, dump_request(&dump), qp_kind.table);

	watched->dumps++;
	err = objects_each(&entries, &qp_kind, take_qp, watched) ?: err;
	entries_free(&entries);
	look_at_hidden(watched, &watched->hidden);
	note_error(watched, err);
	if (!err)
		id_map_keep(&watched->qps, is_in_last_dump, watched, free);
	watched->is_stale = err;
	watched->is_urgent = false;
	watched->next_urgent_ns = clock_ns(CLOCK_MONOTONIC) +
				  watched->qps.used * NS_PER_SECOND / QPS_A_SECOND / URGENCY;
}

static void look_at_one(struct watched_device *watched, const struct watched_qp *qp)
{
	const struct hidden_qp *hidden = hidden_qps_get(&watched->hidden, qp->number);
	struct attrs reply;
	int err = -EAGAIN;

	if (hidden)
		look_at_hidden(watched,
			       &(struct hidden_qps){ (struct hidden_qp[]){ *hidden }, 1, false });
	else if (qp->port && qp->number >= qp_kind.first_unique_id)
		err = object_get(watched->device, qp->port, &qp_kind, qp->number, &reply);
	if (!err)
		take_qp(&reply, NULL, watched);
	else if (err == -ENOENT)
		watched->is_stale = true;
	else if (err != -EAGAIN)
		note_error(watched, err);
}

/* Suspects at once, and @share of the others in turn. */
static void look_at_some(struct watched_device *watched, double share)
{
	const struct id_map *qps = &watched->qps;

	for (size_t i = 0; i < qps->size; i++)
		if (qps->slots[i].value &&
		    ((struct watched_qp *)qps->slots[i].value)->health == IS_SUSPECT)
			look_at_one(watched, qps->slots[i].value);
	for (size_t i = 0; i < qps->size && share >= 1; i++) {
		const struct watched_qp *qp = qps->slots[watched->next_slot++ % qps->size].value;

		if (qp && qp->health != IS_SUSPECT) {
			look_at_one(watched, qp);
			share--;
		}
	}
}

static void poll_device(struct qp_collector *watch, const struct device *device, double share)
{
	struct watched_device *watched = id_map_get(&watch->devices, device->index) ?:
						 zeroed(sizeof(*watched));
	uint64_t count = 0;

	id_map_set(&watch->devices, device->index, watched);
	watched->watch = watch;
	watched->device = device;
	watched->index = device->index;
	if (!watched->dumps)
		note_error(watched, devx_requests_follow(&watch->requests, device));
	free(watched->hidden.qps);
	note_error(watched,
		   hidden_qps_find(&watch->hidden, device, &watched->hidden) ?:
			   objects_count(&(struct dump){ &qp_kind, device, .driver_details = true },
					 &count));
	count += watched->hidden.count;
	watched->is_stale |= count != watched->count;
	watched->is_urgent |= rising_now(&watch->counters, device->index);
	watched->count = count;

	if (!watched->dumps || (double)count <= share ||
	    (watched->is_stale && watch->allowance > 0) ||
	    (watched->is_urgent && clock_ns(CLOCK_MONOTONIC) >= watched->next_urgent_ns))
		look_at_all(watched);
	else
		look_at_some(watched, MIN(share, watch->allowance));
	read_errors_add(&watch->counters.read_errors, device, 0, NULL, "the CM IDs of",
			watch->paths.cm_error);
	watch->paths.cm_error = 0;
}

static void report_failure(const struct qp_collector *watch, const struct device *device,
			   const struct watched_qp *qp)
{
	const struct event_link link = event_link_of(device, qp->port);
	struct process_name name = process_name(qp->pid);
	struct qp_failure failure;
	struct event event;

	rising_list(&watch->counters, device->index, qp->port, failure.rises);
	event_init_at(&event, "[QP_ERROR]", SEVERITY_ERROR, &link);
	event.pid = qp->pid;
	event.comm = qp->pid && name.is_known ? name.text : NULL;
	event.peer.address = qp->peer;
	event.cause = qp_cause(&failure);
	event_add_number(&event, "lqpn", qp->number);
	event_add(&event, EVENT_PROCESS);
	event_add(&event, EVENT_PEER);
	event_add(&event, EVENT_CAUSE,
		  .before = event.cause ? " likely cause: " :
					  " cause unknown: no error counter rose");
	event_add(&event, EVENT_COUNTS, .is_json_only = true, .key = "counters",
		  .counts = failure.rises);
	collector_emit(&watch->base, &event);
}

static int by_number(const void *a, const void *b)
{
	return (*(struct watched_qp *const *)a)->number < (*(struct watched_qp *const *)b)->number ?
		       -1 :
		       1;
}

static void report_failures(struct qp_collector *watch)
{
	watch->has_told = false;
	for_each_device(device, watch->counters.scope.kernel) {
		struct watched_device *watched = id_map_get(&watch->devices, device->index);
		void **qps = watched ? id_map_sorted(&watched->qps, by_number) : NULL;
		bool has_suspects = false;

		for (size_t i = 0; watched && i < watched->qps.used; i++) {
			struct watched_qp *qp = qps[i];

			if (qp->health == HAS_FAILED) {
				report_failure(watch, device, qp);
				qp->health = IS_SETTLED;
				watched->has_told = true;
			}
			has_suspects |= qp->health == IS_SUSPECT;
		}
		if (watched && watched->has_told && !watched->is_urgent && !has_suspects) {
			rising_forget(&watch->counters, device->index);
			watched->has_told = false;
		}
		watch->has_told |= watched && watched->has_told;
		free(qps);
	}
	watch->has_failures = false;
}

static int sample_counters(struct qp_collector *watch)
{
	if (sampler_take(&watch->counters))
		return -1;
	qp_paths_forget_cm(&watch->paths);
	/* What an event has named is kept for QPs that are still to be found, but not beside a new rise. */
	for_each_device(device, watch->counters.scope.kernel) {
		struct watched_device *watched = id_map_get(&watch->devices, device->index);

		if (watched && watched->has_told && rising_now(&watch->counters, device->index)) {
			rising_forget(&watch->counters, device->index);
			watched->has_told = false;
		}
	}
	rising_follow(&watch->counters);
	return 0;
}

static void free_device(void *watched)
{
	id_map_free(&((struct watched_device *)watched)->qps, free);
	free(((struct watched_device *)watched)->hidden.qps);
	free(watched);
}

static bool device_exists(void *watched, void *kernel)
{
	return devices_find_index(kernel, ((struct watched_device *)watched)->index);
}

/* While its device's list is stale, a QP may be newer than the list. */
static bool qp_exists(void *value, void *context)
{
	const struct qp_path *path = value;
	const struct watched_device *watched =
		id_map_get(&((struct qp_collector *)context)->devices, path->device_index);

	return watched && (watched->is_stale || id_map_get(&watched->qps, path->qpn));
}

static int qp_poll(void *self)
{
	struct qp_collector *watch = self;
	struct kernel *kernel = watch->counters.scope.kernel;
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);
	double earned = (double)(now_ns - watch->last_poll_ns) * QPS_A_SECOND / NS_PER_SECOND;

	watch->allowance = MIN(watch->allowance + earned, QPS_A_SECOND);
	watch->last_poll_ns = now_ns;
	if (sample_counters(watch))
		return -1;
	qp_paths_read(&watch->paths);
	devx_requests_read(&watch->requests);
	id_map_keep(&watch->devices, device_exists, kernel, free_device);
	/* What one device leaves of its share goes to those after it. */
	for (size_t i = 0; i < kernel->device_count; i++)
		poll_device(watch, &kernel->devices[(watch->turn + i) % kernel->device_count],
			    watch->allowance / (double)(kernel->device_count - i));
	watch->turn++;
	watch->has_told_of_hidden = watch->has_told_of_hidden || hidden_qps_tell(&watch->hidden);
	id_map_keep(&watch->paths.by_qp, qp_exists, watch, free);
	/* A QP may have failed since the counters were read. */
	if (watch->has_failures && sample_counters(watch))
		return -1;
	for_each_device(device, kernel) {
		struct watched_device *watched = id_map_get(&watch->devices, device->index);

		if (watched && watch->has_failures)
			watched->is_urgent |= rising_now(&watch->counters, device->index);
	}
	if (watch->has_failures || watch->has_told)
		report_failures(watch);
	return 0;
}

static int qp_start(void *self, char reason[COLLECTOR_REASON_SIZE] __maybe_unused)
{
	struct qp_collector *watch = self;

	watch->counters = (struct sampler){ watch->base.stream->scope, .takes_ports = true };
	watch->hidden.paths = watch->requests.paths = &watch->paths;
	selection_add(&watch->counters.selection, "errors");
	if (devices_load(watch->counters.scope.kernel))
		return -1;
	qp_paths_open(&watch->paths, true);
	if (!watch->paths.probes)
		notice("Note: a peer shows only if the CM knows it, and a QP that its owner leaves in ERR shows as failed. Cannot probe the kernel: %s.",
		       watch->paths.reason);
	watch->has_started = !qp_poll(watch);
	return watch->has_started ? 0 : -1;
}

static void qp_close(void *self)
{
	struct qp_collector *watch = self;

	watch->base.stream->is_incomplete |= sampler_end(&watch->counters) != 0;
	qp_paths_close(&watch->paths);
	devx_scanner_close(&watch->hidden.scanner);
	devx_requests_close(&watch->requests);
	id_map_free(&watch->devices, free_device);
}

const struct collector_type qp_collector = {
	"QPs", sizeof(struct qp_collector), .start = qp_start, .poll = qp_poll, .close = qp_close,
};
