/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a file that since, until and duration select. */
#ifndef SNOOP_PERIOD_H
#define SNOOP_PERIOD_H

#include "cmd/snoop/query.h"
#include "pcap/recorded.h"

struct period {
	const struct query *query;
	uint64_t now_ns;		 /* before the reading, which may take long */
	uint64_t first_ns;		 /* of the MADs within it */
	uint64_t earliest_ns, latest_ns; /* of all */
};

enum timing {
	TIMING_WITHIN,
	TIMING_OUTSIDE,
	TIMING_OVER, /* no more is wanted */
};

enum timing period_place(struct period *period, uint64_t time_ns);

/* Names the times that were not recorded. Returns -1 if any of them was asked for. */
int period_report(const struct period *period, const struct recorded *recorded, bool has_seen_end);

#endif
