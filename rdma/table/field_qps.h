/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TABLE_FIELD_QPS_H
#define TABLE_FIELD_QPS_H

#include "netlink/attrs.h"

/*
 * A patched kernel sends a counter that has many QPs as several entries. Each
 * has some of the QPs, and only the last has the values.
 */
struct counter_qps {
	uint32_t *numbers;
	size_t count;
	uint32_t counter;
	bool is_unfinished;
};

bool counter_entry_is_part(const struct attrs *entry);

/* Takes a dump's next entry. True if that ends a counter, all of whose QPs @qps then has. */
bool counter_qps_take(struct counter_qps *qps, const struct attrs *entry);

#endif
