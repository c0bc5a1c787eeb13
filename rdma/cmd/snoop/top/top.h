/* SPDX-License-Identifier: GPL-2.0-only */
/* The busiest peers, attributes and processes, interval by interval. */
#ifndef SNOOP_TOP_H
#define SNOOP_TOP_H

#include "cmd/snoop/source.h"
#include "cmd/snoop/top/ranking.h"

enum top_table {
	TOP_PEERS,
	TOP_ATTRIBUTES,
	TOP_PROCESSES,
	TOP_TABLES
};

struct top {
	uint64_t interval_ns;
	struct source *source; /* for its drops */
	bool draws;
	bool has_begun, has_warned;
	uint64_t start_ns, latest_ns; /* of this interval, by the records' clock */
	uint64_t drops_before;
	struct load total;
	struct ranking tables[TOP_TABLES];
};

/* Returns true if it has first shown an interval that had ended. */
bool top_count(struct top *top, const struct sighting *sighting);

/* For a live capture: shows the interval if it has ended, and returns when the next does. */
uint64_t top_tick(struct top *top, uint64_t now_ns);

/* Shows the last, short interval. @now_ns is 0 for a file. */
void top_end(struct top *top, uint64_t now_ns);

/* In show.c. */
void top_show(const struct top *top, uint64_t length_ns, uint64_t drops);

/* An attribute's row has its class above its number as the key, and a process's its pid. */
#define TOP_CLASS_SHIFT 16

#endif
