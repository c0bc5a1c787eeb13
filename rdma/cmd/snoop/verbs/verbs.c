// SPDX-License-Identifier: GPL-2.0-only
/* rdma snoop verbs: the words, and the way from the probes to the lines. */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/quantity.h"
#include "cmd/snoop/run.h"
#include "cmd/snoop/verbs/devices.h"
#include "cmd/snoop/verbs/expected.h"
#include "kernel/uevents.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "probe/verb_calls.h"
#include "scope/failure.h"
#include "scope/words.h"
#include "sys/process.h"

/* A library that is refused tries again at once, asking for less. */
#define RETRY_NS (NS_PER_SECOND / 2)

struct verbs_capture {
	struct run run;
	struct source source;
	struct scope scope;
	uint32_t link_index, link_node;
	struct verbs_control control;
	uint64_t duration_ns;
	struct probes *probes;
	struct uevents uevents;
	struct call_devices devices;
	/* A failure waits to see whether a retry works, and later calls wait behind it, in order. */
	struct held_call {
		struct verb_call call;
		const char *purpose;
		bool is_undecided;
	} * held;
	size_t held_count, undecided;
};

static struct verbs_capture *to_capture(struct source *source)
{
	return container_of(source, struct verbs_capture, source);
}

/* The link is followed through a rename, and a device that is made again under its name is taken up. */
static bool is_on_link(struct verbs_capture *capture, const struct call *call)
{
	const struct scope *scope = &capture->scope;
	uint32_t node = call->raw->node;
	const struct device *named;

	if (!scope->word)
		return true;
	/* A resolution that failed for want of a route is on no link, and so concerns each. */
	if (!call->device)
		return node ? node == capture->link_node : call->raw->error;

	named = devices_find_index(scope->kernel, capture->link_index) ?:
			devices_find(scope->kernel, scope->word, scope->name_length);
	if (call->device == named) {
		capture->link_index = named->index;
		capture->link_node = node ?: capture->link_node;
	} else if (node == capture->link_node) {
		capture->link_node = 0;
	}
	return call->device == named;
}

static void show(struct verbs_capture *capture, const struct verb_call *raw, const char *purpose)
{
	struct call call = { .raw = raw,
			     .time_ns = raw->start_ns + boot_time_ns(),
			     .purpose = purpose };

	if (capture->control.wanted == FAILED_CALLS && (!raw->error || purpose))
		return;
	if (call_find_device(&capture->devices, &call)) {
		capture->run.has_failed = true;
	} else if (!capture->run.is_complete && is_on_link(capture, &call)) {
		call_print(&call);
		run_count_one(&capture->run);
	}
}

static void decide(struct verbs_capture *capture, struct held_call *held, const char *purpose)
{
	held->purpose = purpose;
	held->is_undecided = false;
	capture->undecided--;
}

static void show_decided(struct verbs_capture *capture)
{
	size_t done = 0;

	for (; done < capture->held_count && !capture->held[done].is_undecided; done++)
		show(capture, &capture->held[done].call, capture->held[done].purpose);
	capture->held_count -= done;
	if (done)
		memmove(capture->held, capture->held + done,
			capture->held_count * sizeof(*capture->held));
}

/* A retry that fails too decides nothing, since a third try may follow. */
static void judge_held(struct verbs_capture *capture, const struct verb_call *next)
{
	struct held_call *held = capture->held;

	for (size_t left = capture->undecided; left; held++) {
		bool retries;

		if (!held->is_undecided)
			continue;
		left--;
		retries = is_retry(&held->call, next);
		if (held->call.thread == next->thread && !(retries && may_be_retried(next)))
			decide(capture, held, retries && !next->error ? EXPECTED_BY_RETRY : NULL);
	}
}

static bool take_sample(const void *sample, size_t size __maybe_unused, void *context)
{
	struct verbs_capture *capture = context;
	const struct verb_call *call = sample;
	const char *purpose = expected_by_itself(call);
	bool is_undecided = !purpose && may_be_retried(call);

	judge_held(capture, call);
	*append(capture->held, capture->held_count) = (struct held_call){ *call, purpose,
									  is_undecided };
	capture->undecided += is_undecided;
	show_decided(capture);
	return run_wants_more(&capture->run) && !capture->run.has_failed;
}

static int source_read(struct source *source)
{
	int err = probes_read(to_capture(source)->probes, take_sample, to_capture(source));

	return err ? fail("Cannot read the capture: %s.", strerror(-err)) : 0;
}

static void source_stop(struct source *source)
{
	probes_detach(to_capture(source)->probes);
}

static uint64_t source_dropped(struct source *source)
{
	struct verbs_control control = { 0 };

	probes_get_control(to_capture(source)->probes, &control);
	return control.dropped + probes_times_skipped(to_capture(source)->probes, "entering");
}

static void take_uevent(const struct uevent *uevent, void *capture)
{
	if (uevent->type == UEVENT_MODULE || uevent->type == UEVENT_OVERFLOW)
		probes_follow_modules(((struct verbs_capture *)capture)->probes);
	if (uevent->type == UEVENT_DEVICE_RENAMED)
		call_devices_forget(&((struct verbs_capture *)capture)->devices);
}

static int after_read(struct run *run, int result)
{
	struct verbs_capture *capture = container_of(run, struct verbs_capture, run);

	uevents_read(&capture->uevents);
	for (run->wake_ns = 0; capture->held_count; run->wake_ns = 0) {
		run->wake_ns = capture->held->call.start_ns + capture->held->call.duration_ns +
			       RETRY_NS;
		if (!run->is_draining && clock_ns(CLOCK_MONOTONIC) < run->wake_ns)
			break;
		decide(capture, capture->held, NULL);
		show_decided(capture);
	}
	return result;
}

static void tell_of_unfinished(const struct verbs_capture *capture)
{
	struct verbs_control control = { 0 };

	probes_get_control(capture->probes, &control);
	if (control.unfinished > 0)
		notice("Note: the end of %lld call%s was not seen before the capture ended.",
		       (long long)control.unfinished, control.unfinished == 1 ? "" : "s");
}

static void listen_until_done(struct verbs_capture *capture)
{
	int err;

	capture->source = (struct source){ "bpf", probes_fd(capture->probes), source_read,
					   source_stop, .dropped = source_dropped };
	capture->run.source = &capture->source;
	capture->run.after_read = after_read;
	capture->uevents.take = take_uevent;
	capture->uevents.context = capture;
	err = uevents_open(&capture->uevents, &capture->run.loop, false);
	if (err)
		notice("Warning: cannot listen to uevents: %s. A module that is loaded from now on will not be probed.",
		       strerror(-err));
	if (!sees_every_process())
		notice("Note: pids are those of the host, not of this PID namespace.");
	call_devices_open(&capture->devices, capture->scope.kernel);

	run_announce(&capture->run, &capture->scope, capture->duration_ns);
	run_until_done(&capture->run);
	tell_of_unfinished(capture);
	run_report(&capture->run, "shown");

	call_devices_forget(&capture->devices);
	uevents_close(&capture->uevents, &capture->run.loop);
	probes_close(capture->probes);
	free(capture->held);
}

static int parse_link(void *capture, struct args *args)
{
	return scope_parse_link(&((struct verbs_capture *)capture)->scope, args, LINK_PORTS);
}

static int parse_pid(void *capture, struct args *args)
{
	uint64_t pid = 0;
	int result = args_number(args, "pid", 1, UINT32_MAX, &pid);

	((struct verbs_capture *)capture)->control.pid = pid;
	return result;
}

static int parse_errors(void *capture, struct args *args __maybe_unused)
{
	((struct verbs_capture *)capture)->control.wanted = FAILED_CALLS;
	return 0;
}

static int parse_count(void *capture, struct args *args)
{
	return args_number(args, "count", 1, UINT64_MAX,
			   &((struct verbs_capture *)capture)->run.limit);
}

static int parse_duration(void *capture, struct args *args)
{
	return args_seconds(args, "duration", &((struct verbs_capture *)capture)->duration_ns);
}

static int resolve_link(struct verbs_capture *capture)
{
	const struct device *device = scope_resolve(&capture->scope);
	struct verbs_node node = { 0 };
	int err;

	if (!device)
		return -1;
	if (capture->scope.port && device->port_count > 1)
		return fail("Most verbs name no port, so give the whole device: link %s.",
			    device->name);
	err = verbs_node_of(device, &node);
	if (err && err != -ENOENT && err != -EOPNOTSUPP)
		return nldev_fail(device->kernel, err, NULL, "ask for the node of %s",
				  device->name);
	capture->link_index = device->index;
	capture->link_node = kernel_device_number(node.number);
	return 0;
}

int snoop_verbs(struct args *args)
{
	static const struct keyword keywords[] = {
		{ "link", parse_link },		{ "pid", parse_pid },
		{ "errors", parse_errors },	{ "count", parse_count },
		{ "duration", parse_duration },
	};
	/* Explaining a failure can open the device. */
	struct verbs_capture capture = { .scope = SCOPE_ALL(args),
					 .control.own_pid = sees_every_process() ? getpid() : 0 };
	char reason[PROBE_REASON_SIZE];

	if (args_keywords(args, keywords, &capture) || devices_load(capture.scope.kernel) ||
	    (capture.scope.word && resolve_link(&capture)))
		return -1;
	loop_begin(&capture.run.loop, true);
	capture.probes = verb_calls_open(&capture.control, reason);
	if (capture.probes)
		listen_until_done(&capture);
	else
		notice("Cannot start eBPF capture: %s.", reason);
	loop_end(&capture.run.loop);
	return !capture.probes || capture.run.has_failed ? -1 : 0;
}
