/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables at the end of a capture: by class and attribute, and the peers that failed most. */
#ifndef SNOOP_SUMMARY_H
#define SNOOP_SUMMARY_H

#include "cmd/snoop/tally.h"

/* An attribute's row has a histogram, and is large. */
#define SUMMARY_TALLIES \
	((struct tallies){ .most_rows = { [BY_PEER] = 4096, [BY_ATTRIBUTE] = 256 } })

void summary_count(struct tallies *summary, const struct event *event);
/* For every reply that has exchange.ends_wait, even one that the filter drops. */
void summary_end_wait(struct tallies *summary, const struct decoded_mad *reply);
void summary_print(const struct tallies *summary);

#endif
