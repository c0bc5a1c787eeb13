/* SPDX-License-Identifier: GPL-2.0-only */
/* What a counter's name says about it. Every driver has its own names. */
#ifndef COUNTERS_COUNTER_NAMES_H
#define COUNTERS_COUNTER_NAMES_H

#include "counters/drivers.h"

/* mlx5 puts this before the names of a representor's counters. */
#define REPRESENTOR_PREFIX "vport_"

/* Our own name for each. */
extern const char *const traffic_names[TRAFFIC_KINDS];

bool counter_gives(const char *name, enum traffic traffic);

/* From the drivers' tables or, for a name that is in none, by its words. */
enum counter_role counter_role(const char *name);

/* Whether it is one of the statistics that are taken from a port's interface. */
bool is_ethernet_counter(const char *name);

/* Whether it is one of sysfs's counters/ that the kernel reads as the attribute PortCounters. */
bool sysfs_counter_is_narrow(const char *name);

/* Those in sysfs's counters/ stop at the largest value of their width. */
bool sysfs_counter_is_stuck(const char *name, uint64_t value);

#endif
