// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "collect/stream.h"
#include "print/diag.h"
#include "print/output.h"

#define POLL_INTERVAL_NS NS_PER_SECOND
/* A driver may change a port some time after the news of the cause, or with no news at all. */
#define AFTER_NEWS_NS (3 * NS_PER_SECOND)
#define FULL_POLL_INTERVAL_NS (30 * NS_PER_SECOND)

void collector_emit(const struct collector *collector, const struct event *event)
{
	struct stream *stream = collector->stream;

	for_each_in(other, stream->collectors, stream->count)
		for_each_in(needed, (*other)->type->needs, ARRAY_SIZE((*other)->type->needs))
			if (*needed == collector->type)
				(*other)->type->observe(*other, event);
	if (!collector->is_hidden && !stream->is_done)
		stream->show(stream, event);
}

void stream_wake_at(struct stream *stream, uint64_t monotonic_ns)
{
	if (monotonic_ns)
		stream->wake_ns = MIN(stream->wake_ns ?: UINT64_MAX, monotonic_ns);
}

void stream_poll_within(struct stream *stream, uint64_t ns)
{
	stream->news_ns = clock_ns(CLOCK_MONOTONIC);
	stream->next_poll_ns = MIN(stream->next_poll_ns, stream->news_ns + ns);
}

static void take_uevent(const struct uevent *uevent, void *context)
{
	struct stream *stream = context;

	for_each_in(each, stream->collectors, stream->count)
		if ((*each)->type->take_uevent && (*each)->type->take_uevent(*each, uevent))
			stream->has_failed = true;
	/* Any interface may matter: a bond's port follows the others of the bond too. */
	stream_poll_within(stream,
			   uevent->type == UEVENT_MODULE || uevent->type == UEVENT_OVERFLOW ?
				   0 :
				   POLL_INTERVAL_NS);
}

/* Before a collector first looks, so that nothing falls between. */
static void listen_to_uevents(struct stream *stream)
{
	int err = uevents_open(&stream->uevents, &stream->loop, stream->polls);

	if (err && !stream->uevents.take)
		notice("Warning: cannot listen to uevents: %s. New modules and devices, and brief changes, may be missed.",
		       strerror(-err));
	stream->uevents.take = take_uevent;
	stream->uevents.context = stream;
	stream->full_poll_ns = clock_ns(CLOCK_MONOTONIC);
	stream->next_poll_ns = stream->full_poll_ns + POLL_INTERVAL_NS;
}

void stream_begin(struct stream *stream, bool needs_reader)
{
	loop_begin(&stream->loop, needs_reader);
}

static void close_collector(struct collector *collector)
{
	if (collector->type->close)
		collector->type->close(collector);
	free(collector);
}

static int start_collector(struct stream *stream, struct collector wanted)
{
	struct collector *collector = zeroed(wanted.type->state_size);
	char reason[COLLECTOR_REASON_SIZE] = "";
	int result;

	stream->polls |= !!wanted.type->poll;
	if (stream->polls || wanted.type->take_uevent)
		listen_to_uevents(stream);
	*collector = wanted;
	result = wanted.type->start(collector, reason);
	if (!result) {
		*append(stream->collectors, stream->count) = collector;
		return 0;
	}
	close_collector(collector);
	if (result == COLLECTOR_CANNOT_RUN && wanted.is_optional) {
		*append(stream->left_out, stream->left_out_count) = wanted.type;
		notice("Warning: %s are left out: %s.", wanted.type->watches, reason);
		return 0;
	}
	stream->has_failed = true;
	return result < 0 ? -1 : fail("Cannot watch %s: %s.", wanted.type->watches, reason);
}

static bool has_tried(const struct stream *stream, const struct collector_type *type)
{
	for_each_in(each, stream->collectors, stream->count)
		if ((*each)->type == type)
			return true;
	for_each_in(each, stream->left_out, stream->left_out_count)
		if (*each == type)
			return true;
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): no collector needs one that needs it. */
static int start_after_needs(struct stream *stream, struct collector wanted)
{
	for_each_in(needed, wanted.type->needs, ARRAY_SIZE(wanted.type->needs))
		if (*needed && !has_tried(stream, *needed) &&
		    start_after_needs(stream,
				      (struct collector){ *needed, stream, .is_optional = true,
							  .is_hidden = true }))
			return -1;
	return start_collector(stream, wanted);
}

int stream_add(struct stream *stream, const struct collector_type *type, void *options,
	       bool is_optional)
{
	return start_after_needs(stream, (struct collector){ type, stream, .options = options,
							     .is_optional = is_optional });
}

static void report_losses(struct stream *stream)
{
	uint64_t dropped = stream_dropped(stream);
	struct event event;

	if (dropped <= stream->dropped_told)
		return;
	event_init(&event, EVENT_LOST, SEVERITY_WARNING, clock_ns(CLOCK_REALTIME));
	event.count = dropped - stream->dropped_told;
	event.cause =
		"Calls, MADs or QPs came faster than they were read, or found no room; errors may be missing.";
	event_add(&event, EVENT_TALLY);
	event_add(&event, EVENT_CAUSE);
	stream->dropped_told = dropped;
	stream->show(stream, &event);
}

static void poll_collectors(struct stream *stream)
{
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	if (now_ns < stream->next_poll_ns && !stream->is_draining)
		return;
	stream->polls_fully = !stream->uevents.netdevs.socket ||
			      stream->full_poll_ns < stream->news_ns + AFTER_NEWS_NS ||
			      now_ns >= stream->full_poll_ns + FULL_POLL_INTERVAL_NS;
	if (stream->polls_fully)
		stream->full_poll_ns = now_ns;
	read_errors_begin_sample(&stream->read_errors);
	kernel_drop_caches(stream->scope.kernel);
	for_each_in(each, stream->collectors, stream->count)
		if ((*each)->type->poll && !stream->has_failed && (*each)->type->poll(*each))
			stream->has_failed = true;
	report_losses(stream);
	stream->next_poll_ns = clock_ns(CLOCK_MONOTONIC) + POLL_INTERVAL_NS;
}

/* The last is read first: when a device is removed, what depends on it speaks before it goes. */
static void read_collectors(struct stream *stream)
{
	stream->wake_ns = 0;
	stream->is_paused = false;
	for (size_t i = stream->count; i--;) {
		struct collector *each = stream->collectors[i];

		if (each->type->read && each->type->read(each))
			stream->has_failed = true;
	}
	/* A flood wakes the stream for each event, and must not pay for a system call more. */
	if (stream->polls || (stream->uevents.devices.socket &&
			      loop_has_input(&stream->loop, netlink_fd(&stream->uevents.devices))))
		uevents_read(&stream->uevents);
	if (stream->polls)
		poll_collectors(stream);
	if (stream->after_reading)
		stream->after_reading(stream);
}

/* False if it is time to stop. */
static bool wait_for_more(struct stream *stream)
{
	if (stream->never_waits)
		return !loop_should_stop(&stream->loop);
	stream_wake_at(stream, stream->loop.deadline_ns);
	if (stream->is_paused)
		stream_wake_at(stream, clock_ns(CLOCK_MONOTONIC));
	if (stream->polls)
		stream_wake_at(stream, stream->next_poll_ns);
	return loop_sleep(&stream->loop, stream->wake_ns);
}

uint64_t stream_dropped(const struct stream *stream)
{
	uint64_t dropped = 0;

	for_each_in(each, stream->collectors, stream->count)
		dropped += (*each)->type->dropped ? (*each)->type->dropped(*each) : 0;
	return dropped;
}

void stream_close(struct stream *stream)
{
	while (stream->count)
		close_collector(stream->collectors[--stream->count]);
}

void stream_run(struct stream *stream)
{
	while (!stream->is_done && !stream->has_failed && !stream->is_draining &&
	       !(stream->never_waits ? out_error() : out_flush())) {
		stream->is_draining = !wait_for_more(stream);
		for_each_in(each, stream->collectors, stream->count)
			if (stream->is_draining && (*each)->type->stop)
				(*each)->type->stop(*each);
		read_collectors(stream);
	}
	out_flush();
}

int stream_end(struct stream *stream)
{
	stream_close(stream);
	free(stream->collectors);
	free(stream->left_out);
	callers_free(&stream->callers);
	qp_table_free(&stream->qps);
	port_cache_free(&stream->ports);
	stream->is_incomplete |= rises_end(&stream->rises) != 0;
	uevents_close(&stream->uevents, &stream->loop);
	loop_end(&stream->loop);
	return read_errors_end(&stream->read_errors) || stream->has_failed ||
			       stream->is_incomplete ?
		       -1 :
		       0;
}
