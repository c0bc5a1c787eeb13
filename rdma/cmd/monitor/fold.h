/* SPDX-License-Identifier: GPL-2.0-only */
/* Holding events for a moment, so that they come in the order of their times and a storm is one line. */
#ifndef CMD_MONITOR_FOLD_H
#define CMD_MONITOR_FOLD_H

#include "event/event.h"

#define FOLD_QUIET_NS (3 * NS_PER_SECOND)
#define FOLD_MAX_LINES 256

/* Set print, and leave the rest zero. @now_ns is by the monotonic clock. */
struct fold {
	void (*print)(const struct event *event);
	struct folded **lines; /* by the time of the last event of each */
	size_t count;
	uint64_t printed_ns; /* the last line's time, and the wall clock's then */
	uint64_t printed_at_ns;
};

/* @event has a field for its tally. */
void fold_add(struct fold *fold, const struct event *event, uint64_t now_ns);

/* Prints the lines that are due, and returns when the next is, or 0. UINT64_MAX empties it. */
uint64_t fold_release(struct fold *fold, uint64_t now_ns);

#endif
