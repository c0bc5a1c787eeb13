// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/stat.h>

#include "cmd/snoop/capture.h"
#include "cmd/snoop/file/writer.h"
#include "cmd/snoop/line.h"
#include "cmd/snoop/named_link.h"
#include "cmd/snoop/own_lid.h"
#include "cmd/snoop/pairing.h"
#include "cmd/snoop/reassembly.h"
#include "cmd/snoop/run.h"
#include "cmd/snoop/summary.h"
#include "out/output.h"

struct capture {
	struct run run;
	struct named_link link;
	struct own_lids own_lids;
	struct pairing *pairing;
	struct reassembly *reassembly;
	struct summary summary;
	struct writer writer;
	const struct query *query;
	uint64_t first_ns;
	bool has_read_all; /* that was asked for, of a file */
};

static void keep(struct capture *capture, struct sighting *sighting)
{
	const struct query *query = capture->query;

	if (query->summary)
		summary_count(&capture->summary, sighting);
	if (!query->write_path)
		line_print(sighting);
	else if (writer_add(&capture->writer, sighting->record))
		capture->run.has_failed = true;
	run_count_one(&capture->run);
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
	capture->run.has_failed |= writer_open(&capture->writer, capture->query->write_path,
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
		capture->run.is_complete = true;
		return false;
	}
	if (!named_link_keeps(&capture->link, record))
		return run_wants_more(&capture->run);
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

	return run_wants_more(&capture->run);
}

static int after_read(struct run *run, int result)
{
	struct capture *capture = container_of(run, struct capture, run);

	if (!result && !capture->run.is_draining)
		result = named_link_follow(&capture->link);
	capture->has_read_all = (result == SOURCE_END && !capture->run.is_draining) ||
				capture->run.is_complete;
	if (result == SOURCE_END && !capture->run.has_failed)
		start_writing(capture);
	if (capture->writer.file &&
	    writer_flush(&capture->writer, capture->run.source->dropped(capture->run.source)))
		capture->run.has_failed = true;
	return result;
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
		named_link_open(&capture->link, query, capture->run.source, &capture->run.loop);
		run_announce(&capture->run, &query->scope, query->duration_ns);
	}
	capture->run.never_waits = query->read_path && is_regular_file(capture->run.source->fd);
	run_until_done(&capture->run);
	out_flush();
	if (capture->writer.file &&
	    writer_close(&capture->writer, !capture->run.has_failed && (!capture->run.never_waits ||
									capture->has_read_all)))
		capture->run.has_failed = true;
	/* After a failed write the count would be a guess. */
	if (capture->run.has_failed && (!capture->run.kept || query->write_path))
		return;
	if (query->summary)
		summary_print(&capture->summary);
	run_report(&capture->run, query->write_path ? "written" : "shown");
}

int capture_run(source_opener *open_source, const struct query *query)
{
	struct capture capture = { .run = { .limit = query->count, .after_read = after_read },
				   .query = query,
				   .own_lids.kernel = query->scope.kernel,
				   .pairing = pairing_new(),
				   .reassembly = reassembly_new() };

	loop_begin(&capture.run.loop, !query->write_path || query->writes_to_stdout);
	capture.run.source = open_source(query);
	if (capture.run.source) {
		capture.run.source->handler = take_record;
		capture.run.source->context = &capture;
		capture_from_open_source(&capture);
		capture.run.source->close(capture.run.source);
	}
	uevents_close(&capture.link.uevents, &capture.run.loop);
	loop_end(&capture.run.loop);

	free(capture.pairing);
	reassembly_free(capture.reassembly);
	summary_free(&capture.summary);
	id_map_free(&capture.own_lids.by_link, free);
	return capture.run.has_failed || capture.own_lids.has_failed || !capture.run.source ? -1 :
											      0;
}
