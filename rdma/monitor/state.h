/* SPDX-License-Identifier: GPL-2.0-only */
/* What the monitor believes exists, so that it can tell what changed while it was deaf. */
#ifndef MONITOR_STATE_H
#define MONITOR_STATE_H

#include "monitor/event.h"

/* Kept as the events that would create it: one REGISTER and any NETDEV_ATTACH for each device. */
struct state {
	struct event *fact;
	size_t count;
};

/* On failure there is nothing to free. */
int state_load(struct state *state);
void state_free(struct state *state);
void state_apply(struct state *state, const struct event *event);

/* Reports the events that lead from @before to @after. */
void state_compare(const struct state *before, const struct state *after,
		   void (*report)(const struct event *event));

#endif
