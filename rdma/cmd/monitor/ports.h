/* SPDX-License-Identifier: GPL-2.0-only */
/* Ports going up and down, and changes of their LID, subnet manager, GIDs and P_Keys. */
#ifndef MONITOR_PORTS_H
#define MONITOR_PORTS_H

#include "cmd/monitor/event.h"

/* A driver follows its network interface within this time. */
#define PORT_SETTLING_NS (NS_PER_SECOND / 5)

/* Asks every port, and reports what has changed. The first look only takes note. */
void ports_look(const struct devices *devices);
void ports_forget(void);

/* News that a look could miss, because it may be over by then. */
void ports_take_state(uint32_t device_index, uint32_t port, bool is_up);

/* Returns whether a port is on that interface. */
bool ports_take_netdev(uint32_t netdev_index, bool is_up);

/* Call before the event is printed. */
void ports_take_device_event(const struct event *event);

#endif
