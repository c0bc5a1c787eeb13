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
	ROLE_ERROR,		 /* a fault that no other counter with this role counts too */
	ROLE_LEVEL,		 /* such as the number of QPs, which has no rate */
	ROLE_HOST_CONGESTION,	 /* this host takes data in more slowly than it comes */
	ROLE_NETWORK_CONGESTION, /* the network, or the peer behind it, does */
	ROLES,
};

struct traffic_source {
	const char *name;  /* NULL if the driver has none */
	const char *plus;  /* a second counter to add, or NULL */
	bool counts_words; /* of 4 bytes, at any link width */
};

/* Lists of names end with NULL. After their first letter they are patterns, as for a shell. */
struct driver_counters {
	struct traffic_source traffic[TRAFFIC_KINDS];
	const char *const *by_role[ROLES];
};

/* Where a port has the traffic counters of several rows, the first is the best. */
extern const struct driver_counters driver_counters[];
extern const size_t driver_counter_rows;

/* Of an interface's thousands of statistics, only these are taken. */
extern const struct driver_counters ethernet_counters;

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
