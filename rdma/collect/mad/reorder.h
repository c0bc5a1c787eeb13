/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts live records in the order of their times. A send is reported when it
 * completes, which may be after its reply has come, so each record waits a moment.
 */
#ifndef COLLECT_MAD_REORDER_H
#define COLLECT_MAD_REORDER_H

#include "base/util.h"
#include "mad/record.h"

#define REORDER_LENGTH 1024

/* All zero, it is empty. */
struct reorder_queue {
	struct waiting {
		struct mad_record *record;
		uint64_t due_ns; /* by the monotonic clock; 0 until it is scheduled */
	} ring[REORDER_LENGTH];
	size_t first, count;
};

/* Keeps a copy. Returns the oldest record, for free(), if that has to make room. */
struct mad_record *reorder_add(struct reorder_queue *queue, const struct mad_record *record);

/* Starts the wait of those that have been added, and returns when the oldest is due, or 0. */
uint64_t reorder_schedule(struct reorder_queue *queue, uint64_t now_ns);

/* The oldest record, for free(), if it is due by then. */
struct mad_record *reorder_take(struct reorder_queue *queue, uint64_t now_ns);

#endif
