/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts live records in the order of their times. A send is reported when it
 * completes, which may be after its reply has come, so each record waits a moment.
 */
#ifndef SNOOP_LINEUP_H
#define SNOOP_LINEUP_H

#include "base/util.h"
#include "mad/record.h"

#define LINEUP_WAIT_NS (NS_PER_SECOND / 10)
#define LINEUP_LENGTH 1024

/* All zero, it is empty. */
struct lineup {
	struct waiting {
		struct mad_record *record;
		uint64_t due_ns; /* by the monotonic clock; 0 until it is scheduled */
	} ring[LINEUP_LENGTH];
	size_t first, count;
};

/* Keeps a copy. Returns the oldest record, for free(), if that has to make room. */
struct mad_record *lineup_add(struct lineup *lineup, const struct mad_record *record);

/* Starts the wait of those that have been added, and returns when the oldest is due, or 0. */
uint64_t lineup_schedule(struct lineup *lineup, uint64_t now_ns);

/* The oldest record, for free(), if it is due by then. */
struct mad_record *lineup_take(struct lineup *lineup, uint64_t now_ns);

#endif
