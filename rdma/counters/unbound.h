/* SPDX-License-Identifier: GPL-2.0-only */
/* What a port counts beyond its QP counters. The kernel's value for a port includes theirs. */
#ifndef COUNTERS_UNBOUND_H
#define COUNTERS_UNBOUND_H

#include "counters/counter_set.h"

/* The next value of a counter of @unbound, once those of @sets that are present have theirs. */
uint64_t unbound_value(const struct counter_set *unbound, struct counter *counter,
		       uint64_t port_value, struct counter_set *const *sets, size_t count);

#endif
