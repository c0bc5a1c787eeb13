// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cmd/snoop/capture.h"
#include "cmd/snoop/file/writer.h"
#include "cmd/snoop/line.h"
#include "cmd/snoop/named_link.h"
#include "cmd/snoop/own_lid.h"
#include "cmd/snoop/pairing.h"
#include "cmd/snoop/reassembly.h"
#include "cmd/snoop/summary.h"
#include "out/diag.h"
#include "out/output.h"

struct capture {
	struct loop loop;
	struct source *source;
	struct named_link link;
	struct own_lids own_lids;
	struct pairing *pairing;
	struct reassembly *reassembly;
	struct summary summary;
	struct writer writer;
	const struct query *query;
	uint64_t kept;
	uint64_t first_ns;
	bool never_waits; /* its input is a regular file */
	bool is_draining;
	bool is_complete;
	bool has_read_all; /* that was asked for, of a file */
	bool has_failed;
};

static void keep(struct capture *capture, struct sighting *sighting)
{
	const struct query *query = capture->query;

	if (query->summary)
		summary_count(&capture->summary, sighting);
	if (!query->write_path)
		line_print(sighting);
	else if (writer_add(&capture->writer, sighting->record))
		capture->has_failed = true;
	capture->kept++;
	capture->is_complete = capture->kept == query->count || capture->has_failed ||
			       (!capture->never_waits && out_error());
}

/* A file's duration is in its own time. */
static bool is_past_duration(struct capture *capture, const struct mad_record *record)
{
	capture->first_ns = capture->first_ns ?: record->time_ns;
	return capture->query->duration_ns && record->time_ns > capture->first_ns &&
	       record->time_ns - capture->first_ns > capture->query->duration_ns;
}

/* Not before the input has proved to be a capture, so that a mistake empties no file. */
static int start_writing(struct capture *capture)
{
	if (!capture->query->write_path || capture->writer.file)
		return 0;
	capture->has_failed |= writer_open(&capture->writer, capture->query->write_path,
					   capture->query->read_path) != 0;
	return capture->writer.file ? 0 : -1;
}

/* Records that the filter then drops still help to explain those that it keeps. */
static bool take_record(struct mad_record *record, void *context)
{
	struct capture *capture = context;
	const struct query *query = capture->query;
	struct sighting sighting;

	if (query->read_path && (is_past_duration(capture, record) || start_writing(capture))) {
		capture->is_complete = true;
		return false;
	}
	if (!named_link_keeps(&capture->link, record))
		return capture->is_draining || !loop_should_stop(&capture->loop);
	if (!query->read_path)
		own_lid_fill(&capture->own_lids, record);

	sighting.record = record;
	if (!query->write_path || query->summary) {
		mad_dissect(&sighting.anatomy, record->data, record->length);
		pairing_follow(capture->pairing, &sighting);
		reassembly_follow(capture->reassembly, &sighting);
	}
	if (query_keeps(query, record))
		keep(capture, &sighting);

	/* Under a flood a live source never runs dry, so the signals are looked at here too. */
	return !capture->is_complete && (capture->is_draining || !loop_should_stop(&capture->loop));
}

static int read_and_flush(struct capture *capture)
{
	int result = capture->source->read(capture->source);

	if (!result && !capture->is_draining)
		result = named_link_follow(&capture->link);
	capture->has_read_all = (result == SOURCE_END && !capture->is_draining) ||
				capture->is_complete;
	if (result == SOURCE_END && !capture->has_failed)
		start_writing(capture);
	if (capture->writer.file &&
	    writer_flush(&capture->writer, capture->source->dropped(capture->source)))
		capture->has_failed = true;
	capture->has_failed |= result < 0;
	if (!capture->never_waits)
		out_flush();
	return out_error() || result || capture->is_complete || capture->has_failed;
}

static void read_until_done(struct capture *capture)
{
	while (capture->never_waits ? !loop_should_stop(&capture->loop) :
				      loop_sleep(&capture->loop, 0))
		if (read_and_flush(capture))
			return;
	capture->source->stop(capture->source);
	capture->is_draining = true;
	read_and_flush(capture);
}

static void report(const struct capture *capture)
{
	struct source *source = capture->source;
	const char *fate = capture->query->write_path ? "written" : "shown";

	if (capture->query->summary)
		summary_print(&capture->summary);
	if (!source->name)
		notice("%" PRIu64 " %s, %" PRIu64 " dropped, %" PRIu64 " other packets skipped",
		       capture->kept, fate, source->dropped(source), source->skipped);
	else
		notice("%" PRIu64 " %s, %" PRIu64 " dropped", capture->kept, fate,
		       source->dropped(source));
}

static bool is_regular_file(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode);
}

static void capture_from_open_source(struct capture *capture)
{
	const struct query *query = capture->query;

	if (!query->read_path) {
		if (start_writing(capture))
			return;
		named_link_open(&capture->link, query, capture->source, &capture->loop);
		notice("listening on %s via %s", query->scope.word ?: "all links",
		       capture->source->name);
		if (query->duration_ns)
			capture->loop.deadline_ns = clock_ns(CLOCK_MONOTONIC) + query->duration_ns;
	}
	capture->never_waits = query->read_path && is_regular_file(capture->source->fd);
	read_until_done(capture);
	out_flush();
	if (capture->writer.file &&
	    writer_close(&capture->writer,
			 !capture->has_failed && (!capture->never_waits || capture->has_read_all)))
		capture->has_failed = true;
	/* After a failed write the count would be a guess. */
	if (!capture->has_failed || (capture->kept && !query->write_path))
		report(capture);
}

int capture_run(source_opener *open_source, const struct query *query)
{
	struct capture capture = { .query = query,
				   .own_lids.kernel = query->scope.kernel,
				   .pairing = pairing_new(),
				   .reassembly = reassembly_new() };

	loop_begin(&capture.loop, !query->write_path || query->writes_to_stdout);
	capture.source = open_source(query);
	if (capture.source) {
		capture.source->handler = take_record;
		capture.source->context = &capture;
		loop_watch(&capture.loop, capture.source->fd);
		capture_from_open_source(&capture);
		capture.source->close(capture.source);
	}
	uevents_close(&capture.link.uevents, &capture.loop);
	loop_end(&capture.loop);

	free(capture.pairing);
	reassembly_free(capture.reassembly);
	summary_free(&capture.summary);
	id_map_free(&capture.own_lids.by_link, free);
	return capture.has_failed || capture.own_lids.has_failed || !capture.source ? -1 : 0;
}
