/* SPDX-License-Identifier: GPL-2.0-only */
/* The ports' states and addresses, from polls and from news. */
#ifndef COLLECT_LINK_PORTS_H
#define COLLECT_LINK_PORTS_H

#include "collect/stream.h"

struct ports {
	const struct collector *collector;
	struct watched_port *all;
	size_t count;
	unsigned int whole_tables_left; /* for this poll to read */
	bool has_polled;
	/* Whether a device reports its ports' changes by itself. */
	bool (*is_announced)(const struct ports *ports, uint32_t device_index);
};

/* The first poll only takes note. */
void ports_poll(struct ports *ports);
void ports_close(struct ports *ports);
/* News that a poll could miss, because it may be over by then. */
void ports_take_state(struct ports *ports, uint32_t device_index, uint32_t port, bool is_up);
void ports_take_netdev(struct ports *ports, uint32_t netdev_index, bool is_up);
void ports_take_device_event(struct ports *ports, const struct event *event);

#endif
