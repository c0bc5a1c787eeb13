// SPDX-License-Identifier: GPL-2.0-only
/* QPs are polled at a bounded rate, since asking about each costs a firmware command. */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/monitor/devx_requests.h"
#include "cmd/monitor/event.h"
#include "cmd/monitor/qp_errors.h"
#include "cmd/monitor/rising.h"
#include "event/address.h"
#include "kernel/each_object.h"
#include "kernel/owners.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "print/print.h"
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
	struct qp_errors *errors;
	const struct device *device; /* during a poll */
	uint32_t index;
	struct id_map qps;
	struct hidden_qps hidden; /* at the last poll */
	size_t next_slot;
	uint64_t count, dumps; /* the summary's, at the last of these */
	uint64_t next_urgent_ns;
	bool is_stale, is_urgent, has_told;
};

struct qp_errors {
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
	struct qp_errors *errors = watched->errors;
	uint32_t number = attrs_uint(attrs, ATTR(RES_LQPN)),
		 state = attrs_uint(attrs, ATTR(RES_STATE));
	struct watched_qp *qp = id_map_get(&watched->qps, number) ?: zeroed(sizeof(*qp));
	bool is_driver_qp = attrs_uint(attrs, ATTR(RES_TYPE)) == QP_TYPE_DRIVER;
	const struct cm_peer *cm;
	const struct qp_path *path;

	errors->allowance--;
	id_map_set(&watched->qps, number, qp);
	qp->number = number;
	qp->port = attrs_uint(attrs, ATTR(PORT_INDEX));
	qp->seen = watched->dumps;
	if ((state != QP_ERR && state != QP_SQE) || !errors->has_started) {
		qp->health = state != QP_ERR && state != QP_SQE ? IS_WELL : IS_SETTLED;
		return;
	}
	if (qp->health >= HAS_FAILED)
		return;

	/* These send requests, which ends @attrs if it is a lone reply. */
	qp->pid = object_process(watched->device, attrs);
	path = qp_paths_find(&errors->paths, watched->device, number);
	qp->peer = path ? path_peer(&path->peer) : (struct mad_address){ 0 };
	cm = qp_paths_ask_cm(&errors->paths, watched->device, number);
	if (cm && !qp->peer.has_gid && !qp->peer.has_lid)
		qp->peer = cm->address;

	/* The news of a DEVX request comes only as the call returns, so it gets one more poll. */
	if (qp_paths_is_ending(&errors->paths, watched->device, number) ||
	    (cm && cm->is_disconnected))
		qp->health = IS_SETTLED;
	else
		qp->health = (path && !is_driver_qp) || qp->health == IS_SUSPECT ? HAS_FAILED :
										   IS_SUSPECT;
	errors->has_failures |= qp->health == HAS_FAILED;
}

static void note_error(struct watched_device *watched, int err)
{
	if (err && !(err == -EINVAL && device_is_gone(watched->device)))
		read_errors_add(&watched->errors->counters.read_errors, watched->device, 0, NULL,
				"the QPs of", err);
}

static bool is_in_last_dump(void *qp, void *watched)
{
	return ((struct watched_qp *)qp)->seen == ((struct watched_device *)watched)->dumps;
}

static void look_at_hidden(struct watched_device *watched, struct hidden_qps *some)
{
	struct entries entries = { 0 };

	hidden_qps_query(&watched->errors->hidden, watched->device, some);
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

static void poll_device(struct qp_errors *errors, const struct device *device, double share)
{
	struct watched_device *watched = id_map_get(&errors->devices, device->index) ?:
						 zeroed(sizeof(*watched));
	uint64_t count = 0;

	id_map_set(&errors->devices, device->index, watched);
	watched->errors = errors;
	watched->device = device;
	watched->index = device->index;
	if (!watched->dumps)
		note_error(watched, devx_requests_follow(&errors->requests, device));
	free(watched->hidden.qps);
	note_error(watched,
		   hidden_qps_find(&errors->hidden, device, &watched->hidden) ?:
			   objects_count(&(struct dump){ &qp_kind, device, .driver_details = true },
					 &count));
	count += watched->hidden.count;
	watched->is_stale |= count != watched->count;
	watched->is_urgent |= rising_now(&errors->counters, device->index);
	watched->count = count;

	if (!watched->dumps || (double)count <= share ||
	    (watched->is_stale && errors->allowance > 0) ||
	    (watched->is_urgent && clock_ns(CLOCK_MONOTONIC) >= watched->next_urgent_ns))
		look_at_all(watched);
	else
		look_at_some(watched, MIN(share, errors->allowance));
}

static void print_failure(const struct qp_errors *errors, const struct device *device,
			  const struct watched_qp *qp)
{
	struct event place = { .has_device = true,
			       .device_index = device->index,
			       .port = qp->port };
	struct process_name name = process_name(qp->pid);

	strncat(place.device_name, device->name, sizeof(place.device_name) - 1);
	event_begin_at("[QP_ERROR]", &place);
	print_key_as("lqpn", " lqpn ");
	print_uint(qp->number);
	if (qp->pid) {
		print_key_as("pid", " pid ");
		print_uint(qp->pid);
	}
	if (qp->pid && name.is_known) {
		print_key_as("comm", " comm ");
		print_string(name.text);
	}
	if (qp->peer.has_gid || qp->peer.has_lid) {
		print_key_as("peer", " peer ");
		print_address(&qp->peer);
	}
	rising_print(&errors->counters, device->index, qp->port);
	print_row_end();
}

static int by_number(const void *a, const void *b)
{
	return (*(struct watched_qp *const *)a)->number < (*(struct watched_qp *const *)b)->number ?
		       -1 :
		       1;
}

static void print_failures(struct qp_errors *errors)
{
	errors->has_told = false;
	for_each_device(device, errors->counters.scope.kernel) {
		struct watched_device *watched = id_map_get(&errors->devices, device->index);
		void **qps = watched ? id_map_sorted(&watched->qps, by_number) : NULL;
		bool has_suspects = false;

		for (size_t i = 0; watched && i < watched->qps.used; i++) {
			struct watched_qp *qp = qps[i];

			if (qp->health == HAS_FAILED) {
				print_failure(errors, device, qp);
				qp->health = IS_SETTLED;
				watched->has_told = true;
			}
			has_suspects |= qp->health == IS_SUSPECT;
		}
		if (watched && watched->has_told && !watched->is_urgent && !has_suspects) {
			rising_forget(&errors->counters, device->index);
			watched->has_told = false;
		}
		errors->has_told |= watched && watched->has_told;
		free(qps);
	}
	errors->has_failures = false;
}

static int sample_counters(struct qp_errors *errors)
{
	if (sampler_take(&errors->counters))
		return -1;
	qp_paths_forget_cm(&errors->paths);
	rising_follow(&errors->counters);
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
	const struct watched_device *watched = id_map_get(&((struct qp_errors *)context)->devices,
							  path->device_index);

	return watched && (watched->is_stale || id_map_get(&watched->qps, path->qpn));
}

int qp_errors_poll(struct qp_errors *errors)
{
	struct kernel *kernel = errors->counters.scope.kernel;
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);
	double earned = (double)(now_ns - errors->last_poll_ns) * QPS_A_SECOND / NS_PER_SECOND;

	errors->allowance = MIN(errors->allowance + earned, QPS_A_SECOND);
	errors->last_poll_ns = now_ns;
	if (sample_counters(errors))
		return -1;
	qp_paths_read(&errors->paths);
	devx_requests_read(&errors->requests);
	id_map_keep(&errors->devices, device_exists, kernel, free_device);
	/* What one device leaves of its share goes to those after it. */
	for (size_t i = 0; i < kernel->device_count; i++)
		poll_device(errors, &kernel->devices[(errors->turn + i) % kernel->device_count],
			    errors->allowance / (double)(kernel->device_count - i));
	errors->turn++;
	errors->has_told_of_hidden = errors->has_told_of_hidden || hidden_qps_tell(&errors->hidden);
	id_map_keep(&errors->paths.by_qp, qp_exists, errors, free);
	if (errors->paths.cm_error)
		read_errors_add(&errors->counters.read_errors,
				&(struct device){ kernel, .name = "the devices" }, 0, NULL,
				"the CM IDs of", errors->paths.cm_error);
	errors->paths.cm_error = 0;

	/* A QP may have failed since the counters were read. */
	if (errors->has_failures && sample_counters(errors))
		return -1;
	for_each_device(device, kernel) {
		struct watched_device *watched = id_map_get(&errors->devices, device->index);

		if (watched && errors->has_failures)
			watched->is_urgent |= rising_now(&errors->counters, device->index);
	}
	if (errors->has_failures || errors->has_told)
		print_failures(errors);
	return 0;
}

struct qp_errors *qp_errors_open(struct kernel *kernel)
{
	struct qp_errors *errors = zeroed(sizeof(*errors));

	errors->counters = (struct sampler){ .scope.kernel = kernel, .takes_ports = true };
	errors->hidden.paths = errors->requests.paths = &errors->paths;
	selection_add(&errors->counters.selection, "errors");
	if (!devices_load(kernel)) {
		qp_paths_open(&errors->paths, true);
		if (!errors->paths.probes)
			notice("Note: a peer shows only if the CM knows it, and a QP that its owner leaves in ERR shows as failed. Cannot probe the kernel: %s.",
			       errors->paths.reason);
		errors->has_started = !qp_errors_poll(errors);
	}
	if (errors->has_started)
		return errors;
	qp_errors_close(errors);
	return NULL;
}

int qp_errors_close(struct qp_errors *errors)
{
	int result = sampler_end(&errors->counters);

	qp_paths_close(&errors->paths);
	devx_scanner_close(&errors->hidden.scanner);
	devx_requests_close(&errors->requests);
	id_map_free(&errors->devices, free_device);
	free(errors);
	return result;
}
