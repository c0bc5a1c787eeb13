/* SPDX-License-Identifier: GPL-2.0-only */
/* The one loop that runs collectors, and takes their events to a view. */
#ifndef COLLECT_STREAM_H
#define COLLECT_STREAM_H

#include "collect/callers.h"
#include "collect/collector.h"
#include "collect/port_cache.h"
#include "collect/qp_table.h"
#include "collect/rises.h"

struct stream {
	/* The command sets these. */
	struct scope scope;
	void (*show)(struct stream *stream, const struct event *event);
	void (*after_reading)(struct stream *stream); /* may be NULL */

	struct loop loop;
	struct uevents uevents;
	struct read_errors read_errors; /* of polls */
	struct collector **collectors;
	const struct collector_type **left_out;
	size_t count, left_out_count;

	/* What one collector finds out, and others use too. */
	struct callers callers;
	struct qp_table qps;
	struct rises rises;
	struct port_cache ports;

	uint64_t dropped_told;
	uint64_t wake_ns, next_poll_ns, news_ns, full_poll_ns; /* by the monotonic clock */
	bool polls;					       /* some collector does */
	bool polls_fully; /* this poll may ask ports that have sent no news */
	bool never_waits; /* its input is a regular file */
	bool is_paused;	  /* until the keys and the clock have been looked at */
	bool is_draining;
	bool is_done;
	bool has_failed;
	bool is_incomplete; /* something could not be read, which has been said */
};

/* For commands. With @needs_reader, it ends when the reader of standard output does. */
void stream_begin(struct stream *stream, bool needs_reader);
/* Says why if it cannot run, and then returns -1 unless it @is_optional. */
int stream_add(struct stream *stream, const struct collector_type *type, void *options,
	       bool is_optional);
/* Until it is done, a signal comes or the loop's deadline passes. */
void stream_run(struct stream *stream);
uint64_t stream_dropped(const struct stream *stream);
/* Has the collectors say their last. That can take long, so it comes after what goes by the clock. */
void stream_close(struct stream *stream);
/* Returns the command's result. */
int stream_end(struct stream *stream);

/* Under a flood a collector never runs dry, so it asks this after each event. */
static inline bool stream_wants_more(const struct stream *stream)
{
	return !stream->is_done && !stream->has_failed &&
	       (stream->is_draining || !(stream->is_paused || loop_should_stop(&stream->loop)));
}

/* Has the next reading come by then, though nothing waits. 0 asks for nothing. */
void stream_wake_at(struct stream *stream, uint64_t monotonic_ns);
/* For news, after which the polls of the next seconds are full. */
void stream_poll_within(struct stream *stream, uint64_t ns);

#endif
