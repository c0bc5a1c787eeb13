/* SPDX-License-Identifier: GPL-2.0-only */
/* What a counter's name says about it. Every driver has its own names. */
#ifndef COUNTERS_COUNTER_NAMES_H
#define COUNTERS_COUNTER_NAMES_H

#include "base/util.h"

enum traffic {
	TX_BYTES,
	RX_BYTES,
	TX_PACKETS,
	RX_PACKETS,
	TRAFFIC_KINDS,
};

struct traffic_source {
	const char *name;
	unsigned int scale;
	const char *plus; /* a second counter to add, or NULL */
};

/* Our name for each, and the counters that can give it: best first, then one without a name. */
extern const struct traffic_kind {
	const char *name;
	struct traffic_source sources[8];
} traffic_kinds[TRAFFIC_KINDS];

bool counter_gives(const char *name, enum traffic traffic);
bool counter_is_error(const char *name);

/* A level, such as the number of QPs, which has no rate. */
bool counter_is_level(const char *name);

/* Those in sysfs's counters/ stop at the largest value of their width. */
bool sysfs_counter_is_stuck(const char *name, uint64_t value);

#endif
