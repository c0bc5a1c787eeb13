/* SPDX-License-Identifier: GPL-2.0-only */
/* The busiest peers, attributes and processes, interval by interval. */
#ifndef SNOOP_TOP_H
#define SNOOP_TOP_H

#include "cmd/snoop/tally.h"
#include "collect/stream.h"

#define TOP_TALLIES \
	((struct tallies){ .most_rows = { TALLY_MAX_ROWS, TALLY_MAX_ROWS, TALLY_MAX_ROWS } })

struct top {
	struct tallies tallies;
	const struct stream *stream; /* for its drops */
	uint64_t interval_ns;
	bool is_live, draws;

	bool has_begun;
	uint64_t start_ns, latest_ns; /* of this interval, by the events' clock */
	uint64_t drops_before;
	struct tally total;
};

/* Returns true if it has first shown an interval that had ended. */
bool top_count(struct top *top, const struct event *event);
/* For a live capture: shows the interval if it has ended. Returns the monotonic time when the next does. */
uint64_t top_tick(struct top *top);
/* Shows the last, short interval. @now_ns is 0 for a file. */
void top_end(struct top *top, uint64_t now_ns);
/* In top_table.c. */
void top_show(const struct top *top, uint64_t length_ns, uint64_t drops);

#endif
