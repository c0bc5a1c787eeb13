/* SPDX-License-Identifier: GPL-2.0-only */
/* What each driver calls its counters, and what they count. */
#ifndef COUNTERS_DRIVERS_H
#define COUNTERS_DRIVERS_H

#include "base/util.h"

enum traffic {
	TX_BYTES,
	RX_BYTES,
	TX_PACKETS,
	RX_PACKETS,
	TRAFFIC_KINDS,
};

enum counter_role {
	ROLE_EVENT,
	ROLE_ERROR, /* a fault that no other counter with this role counts too */
	ROLE_LEVEL, /* such as the number of QPs, which has no rate */
	ROLES,
};

struct traffic_source {
	const char *name;  /* NULL if the driver has none */
	const char *plus;  /* a second counter to add, or NULL */
	bool counts_words; /* of 4 bytes, at any link width */
};

/* Lists of names end with NULL. A final '*' stands for any ending. */
struct driver_counters {
	struct traffic_source traffic[TRAFFIC_KINDS];
	const char *const *by_role[ROLES];
};

/* Where a port has the traffic counters of several rows, the first is the best. */
extern const struct driver_counters driver_counters[];
extern const size_t driver_counter_rows;

/* A count that repeats, or is part of, another that the same port has. */
extern const struct counter_copy {
	const char *name, *original;
} counter_copies[];

/* The faults that a driver counts only in a total, along with flushes and the faults that it names. */
extern const struct counter_remainder {
	const char *name, *total;
	const char *const *parts;
} counter_remainders[];

#endif
