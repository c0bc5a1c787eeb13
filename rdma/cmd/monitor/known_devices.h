/* SPDX-License-Identifier: GPL-2.0-only */
/* What the monitor believes exists, so that it can tell what changed while it was deaf. */
#ifndef MONITOR_KNOWN_DEVICES_H
#define MONITOR_KNOWN_DEVICES_H

#include "cmd/monitor/event.h"

/* Kept as the events that would create it: one REGISTER and any NETDEV_ATTACH for each device. */
struct state {
	struct event *fact;
	size_t count;
};

/* On failure there is nothing to free. */
int state_load(struct state *state);
void state_free(struct state *state);
void state_apply(struct state *state, const struct event *event);

/* NULL if there is no such fact. */
const struct event *state_find_device(const struct state *state, uint32_t device_index);
const struct event *state_find_name(const struct state *state, const char *device_name);
const struct event *state_find_netdev(const struct state *state, uint32_t netdev_index);

/* Whether the name that @rename gives is the one that is known. */
bool state_knows_name(const struct state *state, const struct event *rename);

/* Makes the event that gives @fact that name, unless it has it. */
bool state_renaming(const struct event *fact, const char *name, struct event *event);

/* Reports the events that lead from @before to @after. */
void state_compare(const struct state *before, const struct state *after,
		   void (*report)(const struct event *event));

#endif
