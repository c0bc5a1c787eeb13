/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics that are no counters: devices, the state of their links, their resources. */
#ifndef STATISTIC_INVENTORY_H
#define STATISTIC_INVENTORY_H

#include "counters/read_errors.h"
#include "probe/devx_scan.h"
#include "scope/scope.h"

struct inventory {
	struct read_errors *read_errors;
	struct devx_scanner scanner;
	struct inventory_item *items;
	size_t count;
};

/* A visitor of devices, whose context is the inventory to add to. */
int inventory_take(const struct target *target);
void inventory_print(const struct inventory *inventory);
void inventory_free(struct inventory *inventory);

/* @netns is NULL for our own. */
void begin_device_metric(const char *device, const char *netns);

#endif
