/* SPDX-License-Identifier: GPL-2.0-only */
/* The times during which the files that have been read were recorded. */
#ifndef PCAP_RECORDED_H
#define PCAP_RECORDED_H

#include "pcap/pcapng.h"

struct recorded {
	struct time_span *spans;
	size_t count;
	bool is_stated; /* by some file; others show only when they have packets */
};

/* Spans that touch become one. */
void recorded_add(struct recorded *recorded, struct time_span span);

/* Finds the first time in @window that was not recorded. False if there is none. */
bool recorded_find_gap(const struct recorded *recorded, struct time_span window,
		       struct time_span *gap);

#endif
