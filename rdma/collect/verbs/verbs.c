// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/stream.h"
#include "collect/verbs/devices.h"
#include "collect/verbs/expected.h"
#include "collect/verbs/verbs.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "probe/verb_calls.h"
#include "scope/scope.h"
#include "sys/process.h"

/* A library that is refused tries again at once, asking for less. */
#define RETRY_NS (NS_PER_SECOND / 2)

struct verbs_collector {
	struct collector base;
	const struct scope *scope;
	uint32_t link_index, link_node;
	struct verbs_control control;
	struct probes *probes;
	struct call_devices devices;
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
	if (!call->device)
		return node ? node == calls->link_node : call->raw->error;

	named = scope_follow(scope, calls->link_index);
	if (call->device == named) {
		calls->link_index = named->index;
		calls->link_node = node ?: calls->link_node;
	} else if (node == calls->link_node) {
		calls->link_node = 0;
	}
	return call->device == named;
}

static void report(struct verbs_collector *calls, const struct verb_call *raw, const char *purpose)
{
	bool is_error = raw->error && !purpose;
	struct call call = { .raw = raw };
	char cause[CAUSE_SIZE];
	struct event event;

	if (calls->control.wanted == FAILED_CALLS && !is_error)
		return;
	if (call_find_device(&calls->devices, &call)) {
		calls->base.stream->has_failed = true;
		return;
	}
	if (!is_on_link(calls, &call))
		return;
	event_init(&event, is_error ? "[VERB_ERROR]" : "[VERB]",
		   is_error ? SEVERITY_ERROR : SEVERITY_INFO, raw->start_ns + boot_time_ns());
	snprintf(event.link.name, sizeof(event.link.name), "%s", call.device_name ?: "");
	event.pid = raw->pid;
	event.thread = raw->thread;
	event.comm = raw->comm;
	if (!call_peer(raw, &event.peer.address))
		event.peer = (struct peer){ 0 };
	event.cause = is_error ? call_cause(&call, cause) : purpose;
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

static bool take_sample(const void *sample, size_t size __maybe_unused, void *context)
{
	struct verbs_collector *calls = context;
	const struct verb_call *call = sample;
	const char *purpose = expected_by_itself(call);
	bool is_undecided = !purpose && may_be_retried(call);

	judge_held(calls, call);
	*append(calls->held, calls->held_count) = (struct held_call){ *call, purpose,
								      is_undecided };
	calls->undecided += is_undecided;
	report_decided(calls);
	return stream_wants_more(calls->base.stream);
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
	int err = probes_read(calls->probes, take_sample, calls);

	while (calls->held_count) {
		uint64_t due_ns = calls->held->call.start_ns + calls->held->call.duration_ns +
				  RETRY_NS;

		if (!stream->is_draining && clock_ns(CLOCK_MONOTONIC) < due_ns) {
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

static int verbs_start(void *self, char reason[COLLECTOR_REASON_SIZE])
{
	struct verbs_collector *calls = self;
	const struct verbs_options *options = calls->base.options;

	calls->scope = &calls->base.stream->scope;
	if (devices_load(calls->scope->kernel) || (calls->scope->word && resolve_link(calls)))
		return -1;
	/* Explaining a failure can open the device. */
	calls->control = (struct verbs_control){ .pid = options->pid,
						 .own_pid = sees_every_process() ? getpid() : 0,
						 .wanted = options->only_errors ? FAILED_CALLS :
										  ALL_CALLS };
	calls->probes = verb_calls_open(&calls->control, reason);
	if (!calls->probes)
		return COLLECTOR_CANNOT_RUN;
	if (!sees_every_process())
		notice("Note: pids are those of the host, not of this PID namespace.");
	call_devices_open(&calls->devices, calls->scope->kernel);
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
	if (!probes_get_control(calls->probes, &calls->control) && calls->control.unfinished > 0)
		notice("Note: the end of %lld call%s was not seen before the capture ended.",
		       (long long)calls->control.unfinished,
		       calls->control.unfinished == 1 ? "" : "s");
	call_devices_forget(&calls->devices);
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
