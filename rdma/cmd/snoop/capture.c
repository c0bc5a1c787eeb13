// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/resource.h>

#include "cmd/snoop/capture.h"
#include "cmd/snoop/period.h"
#include "cmd/snoop/summary.h"
#include "cmd/snoop/top.h"
#include "cmd/snoop/writer.h"
#include "event/print.h"
#include "print/diag.h"
#include "print/grid.h"

/* Reading an event costs more than causing it, so a fair share of a processor is too little. */
#define READER_NICENESS (-5)

struct capture {
	struct stream stream;
	const struct query *query;
	struct period period;
	struct tallies summary;
	struct top top;
	struct writer writer;
	uint64_t kept;
};

/* Not before the input has proved to be a capture, so that a mistake empties no file. */
static int start_writing(struct capture *capture)
{
	const struct query *query = capture->query;

	if (!query->write_path || capture->writer.is_open)
		return 0;
	capture->stream.has_failed |= writer_open(&capture->writer, query->write_path,
						  !query->read_path, query->rotation) != 0;
	return capture->writer.is_open ? 0 : -1;
}

static void keep(struct capture *capture, const struct event *event)
{
	const struct query *query = capture->query;
	struct stream *stream = &capture->stream;

	if (query->summary)
		summary_count(&capture->summary, event);
	/* Under a flood the keys would never be read, so each screen pauses the stream. */
	if (query->top)
		stream->is_paused |= top_count(&capture->top, event) && capture->top.draws;
	if (query->write_path && event->mad)
		stream->has_failed |= writer_add(&capture->writer, event->mad->record) != 0;
	else if (!query->top)
		event_print(event, STYLE_SNOOP);
	stream->is_done |= ++capture->kept == query->count || stream->has_failed ||
			   (!stream->never_waits && out_error());
}

static void show(struct stream *stream, const struct event *event)
{
	struct capture *capture = container_of(stream, struct capture, stream);
	enum timing timing = capture->query->read_path ?
				     period_place(&capture->period, event->time_ns) :
				     TIMING_WITHIN;

	if (timing == TIMING_OVER || start_writing(capture))
		stream->is_done = true;
	else if (event->mad && event->mad->exchange.ends_wait)
		summary_end_wait(&capture->summary, event->mad);
	if (!stream->is_done && timing == TIMING_WITHIN &&
	    (!event->mad || query_keeps(capture->query, event)))
		keep(capture, event);
}

static void after_reading(struct stream *stream)
{
	struct capture *capture = container_of(stream, struct capture, stream);

	/* While events are behindhand, their own times end the intervals. */
	if (capture->query->top && capture->top.is_live && !stream->is_draining &&
	    stream_wants_more(stream))
		stream_wake_at(stream, top_tick(&capture->top));
	if (capture->writer.is_open && writer_flush(&capture->writer, stream_dropped(stream)))
		stream->has_failed = true;
	stream_wake_at(stream, capture->writer.due_ns);
}

static void begin_live(struct capture *capture)
{
	const struct query *query = capture->query;
	struct stream *stream = &capture->stream;

	/* A priority that the user has chosen stands. Without the right to this one, drops are counted. */
	if (!getpriority(PRIO_PROCESS, 0))
		setpriority(PRIO_PROCESS, 0, READER_NICENESS);
	notice("listening on %s via %s", query->scope.word ?: "all links",
	       stream->collectors[0]->method);
	if (query->duration_ns)
		stream->loop.deadline_ns = clock_ns(CLOCK_MONOTONIC) + query->duration_ns;
	capture->top.is_live = true;
	capture->top.draws = query->top && !print_style.json && screen_is_usable();
	if (capture->top.draws)
		keyboard_open(&stream->loop.keyboard);
	after_reading(stream);
}

static void print_counts(const struct capture *capture, uint64_t dropped)
{
	const struct query *query = capture->query;
	const char *fate = query->write_path ? "written" : query->top ? "counted" : "shown";

	if (query->read_path)
		notice("%" PRIu64 " %s, %" PRIu64 " dropped, %" PRIu64 " other packets skipped%s%s",
		       capture->kept, fate, dropped, query->mads.skipped,
		       *query->mads.why_no_mad ? "; the file has no MAD, only " : "",
		       query->mads.why_no_mad);
	else
		notice("%" PRIu64 " %s, %" PRIu64 " dropped", capture->kept, fate, dropped);
}

static void finish(struct capture *capture)
{
	const struct query *query = capture->query;
	struct stream *stream = &capture->stream;
	uint64_t dropped = stream_dropped(stream);

	top_end(&capture->top, query->read_path ? 0 : clock_ns(CLOCK_REALTIME));
	out_flush();
	/* A signal is how a stream ends, but a file has an end of its own. */
	if (stream->never_waits && !stream->is_done && !stream->has_failed && !out_error())
		stream->has_failed = fail(
			"A signal has ended the reading, so this is only a part of the capture.");
	/* An input without MADs still gives a file. */
	if (!stream->has_failed && !start_writing(capture) && query->write_path)
		stream->has_failed = writer_flush(&capture->writer, dropped);
	if (capture->writer.is_open && writer_close(&capture->writer, !stream->has_failed))
		stream->has_failed = true;
	/* After a failed write the count would be a guess. */
	if (stream->has_failed && (!capture->kept || query->write_path))
		return;
	if (query->summary)
		summary_print(&capture->summary);
	stream_close(stream);
	if (query->read_path &&
	    period_report(&capture->period, &query->mads.recorded, query->mads.has_ended))
		stream->has_failed = true;
	print_counts(capture, dropped);
}

int capture_run(const struct query *query, const struct collector_type *collector, void *options)
{
	struct capture capture = {
		.stream = { query->scope, show, .after_reading = after_reading },
		.query = query,
		.period = { query, .now_ns = clock_ns(CLOCK_REALTIME) },
		.summary = SUMMARY_TALLIES,
		.top = { TOP_TALLIES, &capture.stream,
			 .interval_ns = query->interval_ns ?: NS_PER_SECOND },
	};

	stream_begin(&capture.stream, !query->write_path || query->writes_to_stdout || query->top);
	if (!stream_add(&capture.stream, collector, options, false) &&
	    (query->read_path || !start_writing(&capture))) {
		if (!query->read_path)
			begin_live(&capture);
		stream_run(&capture.stream);
		finish(&capture);
	}
	tallies_clear(&capture.summary);
	return stream_end(&capture.stream);
}
