// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/stat.h>

#include "cmd/snoop/capture.h"
#include "cmd/snoop/file/writer.h"
#include "cmd/snoop/line.h"
#include "cmd/snoop/lineup.h"
#include "cmd/snoop/named_link.h"
#include "cmd/snoop/own_lid.h"
#include "cmd/snoop/pairing.h"
#include "cmd/snoop/period.h"
#include "cmd/snoop/reassembly.h"
#include "cmd/snoop/run.h"
#include "cmd/snoop/summary.h"
#include "cmd/snoop/top/top.h"
#include "print/diag.h"
#include "print/grid.h"

struct capture {
	struct run run;
	struct named_link link;
	struct own_lids own_lids;
	struct pairing *pairing;
	struct reassembly *reassembly;
	struct lineup lineup;
	struct period period;
	struct summary summary;
	struct top top;
	struct writer writer;
	const struct query *query;
	bool has_read_all; /* that was asked for, of a file */
	bool has_seen_end;
	bool has_drawn; /* since the keys were last read */
};

static void keep(struct capture *capture, struct sighting *sighting)
{
	const struct query *query = capture->query;

	if (query->summary)
		summary_count(&capture->summary, sighting);
	if (query->top)
		capture->has_drawn |= top_count(&capture->top, sighting) && capture->top.draws;
	if (query->write_path)
		capture->run.has_failed |= writer_add(&capture->writer, sighting->record) != 0;
	else if (!query->top)
		line_print(sighting);
	run_count_one(&capture->run);
}

/* Records that the filter then drops still help to explain those that it keeps. */
static void follow(struct capture *capture, struct mad_record *record, bool is_in_period)
{
	const struct query *query = capture->query;
	struct sighting sighting;

	sighting.record = record;
	mad_dissect(&sighting.dissection, record->data, record->length);
	pairing_follow(capture->pairing, &sighting);
	if (query->summary || !(query->write_path || query->top))
		reassembly_follow(capture->reassembly, &sighting);
	if (sighting.exchange.ends_wait)
		summary_end_wait(&capture->summary, &sighting);
	if (is_in_period && query_keeps(query, &sighting))
		keep(capture, &sighting);
}

/* Not before the input has proved to be a capture, so that a mistake empties no file. */
static int start_writing(struct capture *capture)
{
	const struct query *query = capture->query;

	if (!query->write_path || capture->writer.is_open)
		return 0;
	capture->run.has_failed |= writer_open(&capture->writer, query->write_path,
					       !query->read_path, query->rotation) != 0;
	return capture->writer.is_open ? 0 : -1;
}

static bool take_from_file(struct mad_record *record, void *context)
{
	struct capture *capture = context;
	enum timing timing = period_place(&capture->period, record->time_ns);

	if (timing == TIMING_OVER || start_writing(capture))
		capture->run.is_complete = true;
	else
		follow(capture, record, timing == TIMING_WITHIN);
	return run_wants_more(&capture->run);
}

static int after_reading_file(struct capture *capture, int result)
{
	capture->has_seen_end = result == SOURCE_END && !capture->run.is_draining;
	capture->has_read_all = capture->has_seen_end || capture->run.is_complete;
	if (result == SOURCE_END && !capture->run.has_failed)
		start_writing(capture);
	return result;
}

static void release(struct capture *capture, struct mad_record *record)
{
	if (record && !capture->run.is_complete)
		follow(capture, record, true);
	free(record);
}

/* Under a flood the source never runs dry, so it is paused for the keys after each screen. */
static bool take_live(struct mad_record *record, void *context)
{
	struct capture *capture = context;

	if (named_link_keeps(&capture->link, record)) {
		own_lid_fill(&capture->own_lids, record);
		release(capture, lineup_add(&capture->lineup, record));
	}
	return run_wants_more(&capture->run) && (capture->run.is_draining || !capture->has_drawn);
}

/* top goes by the records' times, so it lags as they do. */
static void tick(struct capture *capture, uint64_t monotonic_ns)
{
	uint64_t now_ns = clock_ns(CLOCK_REALTIME) - LINEUP_WAIT_NS;
	uint64_t due_ns = monotonic_ns + top_tick(&capture->top, now_ns) - now_ns;

	capture->run.wake_ns = MIN(capture->run.wake_ns ?: due_ns, due_ns);
}

static int after_reading_live(struct capture *capture, int result)
{
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);
	bool is_last = result || capture->run.is_draining;
	struct mad_record *record;

	lineup_schedule(&capture->lineup, now_ns);
	while ((record = lineup_take(&capture->lineup, is_last ? UINT64_MAX : now_ns)))
		release(capture, record);
	capture->run.wake_ns = lineup_schedule(&capture->lineup, now_ns);
	/* While records are behindhand, their own times end the intervals. */
	if (capture->query->top && !is_last && !capture->has_drawn && !capture->run.is_complete)
		tick(capture, now_ns);
	else if (capture->has_drawn)
		capture->run.wake_ns = now_ns;
	capture->has_drawn = false;
	return is_last ? result : named_link_follow(&capture->link);
}

static int after_read(struct run *run, int result)
{
	struct capture *capture = container_of(run, struct capture, run);

	result = (capture->query->read_path ? after_reading_file : after_reading_live)(capture,
										       result);
	if (capture->writer.is_open &&
	    writer_flush(&capture->writer, run->source->dropped(run->source)))
		run->has_failed = true;
	if (capture->writer.due_ns)
		run->wake_ns = MIN(run->wake_ns ?: UINT64_MAX, capture->writer.due_ns);
	return result;
}

static bool is_regular_file(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode);
}

static int begin_live(struct capture *capture)
{
	const struct query *query = capture->query;

	if (start_writing(capture))
		return -1;
	named_link_open(&capture->link, query, capture->run.source, &capture->run.loop);
	run_announce(&capture->run, &query->scope, query->duration_ns);
	capture->run.wake_ns = capture->writer.due_ns;
	capture->top.draws = query->top && !print_style.json && screen_is_usable();
	if (capture->top.draws)
		keyboard_open(&capture->run.loop.keyboard);
	if (query->top)
		tick(capture, clock_ns(CLOCK_MONOTONIC));
	out_flush();
	return 0;
}

static void capture_from_open_source(struct capture *capture)
{
	const struct query *query = capture->query;

	capture->top.source = capture->run.source;
	if (!query->read_path && begin_live(capture))
		return;
	capture->run.never_waits = query->read_path && is_regular_file(capture->run.source->fd);
	run_until_done(&capture->run);
	top_end(&capture->top, query->read_path ? 0 : clock_ns(CLOCK_REALTIME));
	out_flush();
	/* A signal is how a stream ends, but a file has an end of its own. */
	if (capture->run.never_waits && !capture->has_read_all && !capture->run.has_failed &&
	    !out_error())
		capture->run.has_failed = fail(
			"A signal has ended the reading, so this is only a part of the capture.");
	if (capture->writer.is_open && writer_close(&capture->writer, !capture->run.has_failed))
		capture->run.has_failed = true;
	/* After a failed write the count would be a guess. */
	if (capture->run.has_failed && (!capture->run.kept || query->write_path))
		return;
	if (query->summary)
		summary_print(&capture->summary);
	if (query->read_path &&
	    period_report(&capture->period, file_source_times(capture->run.source),
			  capture->has_seen_end))
		capture->run.has_failed = true;
	run_report(&capture->run, query->write_path ? "written" : query->top ? "counted" : "shown");
}

static void free_capture(struct capture *capture)
{
	while (capture->lineup.count)
		free(lineup_take(&capture->lineup, UINT64_MAX));
	free(capture->pairing);
	reassembly_free(capture->reassembly);
	summary_free(&capture->summary);
	id_map_free(&capture->own_lids.by_link, free);
}

int capture_run(source_opener *open_source, const struct query *query)
{
	struct capture capture = { .run = { .limit = query->count, .after_read = after_read },
				   .query = query,
				   .own_lids.kernel = query->scope.kernel,
				   .period = { query, .now_ns = clock_ns(CLOCK_REALTIME) },
				   .top.interval_ns = query->interval_ns ?: NS_PER_SECOND,
				   .pairing = pairing_new(),
				   .reassembly = reassembly_new() };

	loop_begin(&capture.run.loop, !query->write_path || query->writes_to_stdout || query->top);
	capture.run.source = open_source(query);
	if (capture.run.source) {
		capture.run.source->handler = query->read_path ? take_from_file : take_live;
		capture.run.source->context = &capture;
		capture_from_open_source(&capture);
		capture.run.has_failed |= capture.run.source->lacks_some;
		capture.run.source->close(capture.run.source);
	}
	uevents_close(&capture.link.uevents, &capture.run.loop);
	loop_end(&capture.run.loop);
	free_capture(&capture);
	return capture.run.has_failed || capture.own_lids.has_failed || !capture.run.source ? -1 :
											      0;
}
