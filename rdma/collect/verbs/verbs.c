// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "collect/stream.h"
#include "collect/verbs/causes/causes.h"
#include "collect/verbs/expected.h"
#include "collect/verbs/follow.h"
#include "collect/verbs/judge.h"
#include "collect/verbs/verbs.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "probe/verb_calls.h"
#include "scope/scope.h"
#include "sys/process.h"

/* A library that is refused tries again at once, asking for less. */
#define RETRY_NS (NS_PER_SECOND / 2)

/* A call fails faster than it is judged, and a process that keeps trying must not hold up the rest. */
#define LONGEST_READING_NS (NS_PER_SECOND / 5)

struct verbs_collector {
	struct collector base;
	const struct scope *scope;
	struct verbs_options options;
	uint32_t link_index, link_node;
	struct verbs_control control;
	struct probes *probes;
	struct call_devices devices;
	struct verb_call latest;
	uint64_t reading_since_ns;
	bool is_behind;
	/* A failure waits to see whether a retry works, and later calls wait behind it, in order. */
	struct held_call {
		struct verb_call call;
		const char *purpose;
		bool is_undecided;
	} * held;
	size_t held_count, undecided;
};

/* The link is followed through a rename, and a device that is made again under its name is taken up. */
static bool is_on_link(struct verbs_collector *calls, const struct call *call)
{
	const struct scope *scope = calls->scope;
	uint32_t node = call->raw->node;
	const struct device *named;

	if (!scope->word)
		return true;
	/* A resolution that failed for want of a route is on no link, and so concerns each. */
	if (call->link.index < 0)
		return node ? node == calls->link_node : call->raw->error;

	named = scope_follow(scope, calls->link_index);
	if (!named || call->link.index != named->index) {
		calls->link_node = node == calls->link_node ? 0 : calls->link_node;
		return false;
	}
	calls->link_index = named->index;
	calls->link_node = node ?: calls->link_node;
	return true;
}

static void report(struct verbs_collector *calls, const struct verb_call *raw, const char *purpose)
{
	struct stream *stream = calls->base.stream;
	struct call call = { raw, .stream = stream, .devices = &calls->devices };
	bool is_error = raw->error && !purpose, takes_port = !raw->error && call_source_port(raw);
	bool is_shown = !calls->base.is_hidden && (is_error || !calls->options.only_errors);
	struct cause cause;
	struct event event;

	if (!is_shown && !takes_port)
		return;
	call.caller = callers_find(&stream->callers, raw->pid);
	if (takes_port)
		note_port_holder(&call);
	cause.format = NULL;
	stream->has_failed |= is_shown && judge_call(&call, is_error ? &cause : NULL);
	if (!is_shown || stream->has_failed || !is_on_link(calls, &call))
		return;
	/* Among other events a failure has its place when it is known. */
	event_init(&event, is_error ? "[VERB_ERROR]" : "[VERB]",
		   is_error ? SEVERITY_ERROR : SEVERITY_INFO,
		   boot_time_ns() + raw->start_ns +
			   (calls->options.is_for_monitor ? raw->duration_ns : 0));
	event.link = call.link;
	event_set_caller(&event, &call.caller);
	event.thread = raw->thread;
	if (!call_peer(raw, &event.peer.address))
		event.peer = (struct peer){ 0 };
	event.cause = cause.format ? cause.text : purpose;
	event.fault = cause.format ? (uintptr_t)cause.format : hash_mix(raw->verb, raw->error);
	event_add(&event, EVENT_LINK);
	event_add(&event, EVENT_PROCESS);
	call_add_fields(&event, raw);
	collector_emit(&calls->base, &event);
}

static void decide(struct verbs_collector *calls, struct held_call *held, const char *purpose)
{
	held->purpose = purpose;
	held->is_undecided = false;
	calls->undecided--;
}

static void report_decided(struct verbs_collector *calls)
{
	size_t done = 0;

	for (; done < calls->held_count && !calls->held[done].is_undecided; done++)
		report(calls, &calls->held[done].call, calls->held[done].purpose);
	calls->held_count -= done;
	if (done)
		memmove(calls->held, calls->held + done, calls->held_count * sizeof(*calls->held));
}

/* A retry that fails too decides nothing, since a third try may follow. */
static void judge_held(struct verbs_collector *calls, const struct verb_call *next)
{
	struct held_call *held = calls->held;

	for (size_t left = calls->undecided; left; held++) {
		bool retries;

		if (!held->is_undecided)
			continue;
		left--;
		retries = is_retry(&held->call, next);
		if (held->call.thread == next->thread && !(retries && may_be_retried(next)))
			decide(calls, held, retries && !next->error ? EXPECTED_BY_RETRY : NULL);
	}
}

static void take_call(struct verbs_collector *calls, const struct verb_call *call)
{
	const char *purpose = expected_by_itself(call);
	bool is_undecided = !purpose && may_be_retried(call);

	judge_held(calls, call);
	*append(calls->held, calls->held_count) = (struct held_call){ *call, purpose,
								      is_undecided };
	calls->undecided += is_undecided;
	report_decided(calls);
}

/* Most samples are there only to follow QPs, so nothing more is spent on those. */
static bool take_sample(const void *sample, size_t size, void *context)
{
	struct verbs_collector *calls = context;
	struct stream *stream = calls->base.stream;
	struct verb_call *call = &calls->latest;

	if (((const struct verb_caller *)sample)->verb == NEWS_OF_CALLER) {
		callers_take(&stream->callers, sample, size);
		return true;
	}
	memcpy(call, sample, size);
	if (call->verb > VERBS)
		follow_news(&stream->qps, call);
	else if (follow_call(stream, &calls->devices, call))
		stream->has_failed = true;
	else if (size == sizeof(*call))
		take_call(calls, call);
	calls->is_behind = size == sizeof(*call) && !stream->is_draining &&
			   clock_ns(CLOCK_MONOTONIC) > calls->reading_since_ns + LONGEST_READING_NS;
	return stream_wants_more(stream) && !calls->is_behind;
}

static int resolve_link(struct verbs_collector *calls)
{
	const struct device *device = scope_resolve(calls->scope);
	struct verbs_node node = { 0 };
	int err;

	if (!device)
		return -1;
	if (calls->scope->port && device->port_count > 1)
		return fail("Most verbs name no port, so give the whole device: link %s.",
			    device->name);
	err = verbs_node_of(device, &node);
	if (err && err != -ENOENT && err != -EOPNOTSUPP)
		return nldev_fail(device->kernel, err, NULL, "ask for the node of %s",
				  device->name);
	calls->link_index = device->index;
	calls->link_node = kernel_device_number(node.number);
	return 0;
}

static int verbs_read(void *self)
{
	struct verbs_collector *calls = self;
	struct stream *stream = calls->base.stream;
	int err;

	calls->reading_since_ns = clock_ns(CLOCK_MONOTONIC);
	calls->is_behind = false;
	err = probes_read(calls->probes, take_sample, calls);
	stream->qps.read_ns = calls->is_behind ? calls->latest.start_ns : calls->reading_since_ns;
	if (calls->is_behind)
		stream_wake_at(stream, calls->reading_since_ns);
	while (calls->held_count) {
		uint64_t due_ns = calls->held->call.start_ns + calls->held->call.duration_ns +
				  RETRY_NS;

		if (!stream->is_draining && stream->qps.read_ns < due_ns) {
			stream_wake_at(stream, due_ns);
			break;
		}
		decide(calls, calls->held, NULL);
		report_decided(calls);
	}
	return err ? fail("Cannot read the calls: %s.", strerror(-err)) : 0;
}

static int verbs_take_uevent(void *self, const struct uevent *uevent)
{
	struct verbs_collector *calls = self;

	if (uevent->type == UEVENT_MODULE || uevent->type == UEVENT_OVERFLOW)
		probes_follow_modules(calls->probes);
	if (uevent->type == UEVENT_DEVICE_RENAMED)
		call_devices_forget(&calls->devices);
	return 0;
}

static const struct verbs_options verbs_for_monitor = { .only_errors = true,
							.is_for_monitor = true };

static int verbs_start(void *self, char reason[COLLECTOR_REASON_SIZE])
{
	struct verbs_collector *calls = self;
	const struct verbs_options *options = calls->base.options ?: &verbs_for_monitor;

	calls->options = *options;
	calls->scope = &calls->base.stream->scope;
	if (devices_load(calls->scope->kernel) || (calls->scope->word && resolve_link(calls)))
		return -1;
	/* Explaining a failure can open the device. */
	calls->control = (struct verbs_control){ .pid = options->pid,
						 .own_pid = sees_every_process() ? getpid() : 0,
						 .only_failures = options->only_errors };
	calls->probes = verb_calls_open(&calls->control, options->is_for_monitor, reason);
	if (!calls->probes)
		return COLLECTOR_CANNOT_RUN;
	if (!sees_every_process())
		notice("Note: pids are those of the host, not of this PID namespace.");
	calls->base.stream->qps.is_followed = true;
	loop_watch(&calls->base.stream->loop, probes_fd(calls->probes));
	calls->base.method = "bpf";
	return 0;
}

static void verbs_stop(void *self)
{
	probes_detach(((struct verbs_collector *)self)->probes);
}

static uint64_t verbs_dropped(void *self)
{
	struct verbs_collector *calls = self;

	probes_get_control(calls->probes, &calls->control);
	return calls->control.dropped + probes_times_skipped(calls->probes, "entering");
}

static void verbs_close(void *self)
{
	struct verbs_collector *calls = self;

	if (!calls->probes)
		return;
	if (!calls->options.is_for_monitor && !probes_get_control(calls->probes, &calls->control) &&
	    calls->control.unfinished > 0)
		notice("Note: the end of %lld call%s was not seen before the capture ended.",
		       (long long)calls->control.unfinished,
		       calls->control.unfinished == 1 ? "" : "s");
	call_devices_forget(&calls->devices);
	id_map_free(&calls->devices.port_holders, free);
	probes_close(calls->probes);
	free(calls->held);
}

const struct collector_type verbs_collector = {
	"verbs",
	sizeof(struct verbs_collector),
	.start = verbs_start,
	.read = verbs_read,
	.take_uevent = verbs_take_uevent,
	.stop = verbs_stop,
	.dropped = verbs_dropped,
	.close = verbs_close,
};
