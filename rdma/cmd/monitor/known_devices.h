/* SPDX-License-Identifier: GPL-2.0-only */
/* What the monitor believes exists, so that it can tell what changed without an event. */
#ifndef MONITOR_KNOWN_DEVICES_H
#define MONITOR_KNOWN_DEVICES_H

#include <stdio.h>

#include "cmd/monitor/event.h"
#include "counters/read_errors.h"

/* Kept as the events that would create it: one REGISTER and any NETDEV_ATTACH for each device. */
struct known_devices {
	struct event *fact;
	size_t count;
};

/*
 * Without @asks_ports, those of a device that @earlier has stay as they were.
 * A failure leaves nothing to free.
 */
int known_load(struct known_devices *known, struct kernel *kernel,
	       const struct known_devices *earlier, bool asks_ports,
	       struct read_errors *read_errors);
void known_free(struct known_devices *known);
void known_apply(struct known_devices *known, const struct event *event);

/* NULL if there is no such fact. */
const struct event *known_find_device(const struct known_devices *known, uint32_t device_index);
const struct event *known_find_name(const struct known_devices *known, const char *device_name);
const struct event *known_find_netdev(const struct known_devices *known, uint32_t netdev_index);

/* Whether the name that @rename gives is the one that is known. */
bool known_has_name(const struct known_devices *known, const struct event *rename);

/* Makes the event that gives @fact that name, unless it has it. */
bool known_renaming(const struct event *fact, const char *name, struct event *event);

/* Reports the events that lead from @before to @after. */
void known_compare(const struct known_devices *before, const struct known_devices *after,
		   event_handler *report, void *context);

/* These report one device as if the kernel had announced it. */
void known_add(struct known_devices *known, const struct device *device,
	       struct read_errors *read_errors, event_handler *report, void *context);
void known_remove(struct known_devices *known, uint32_t device_index, event_handler *report,
		  void *context);

#endif
