/* SPDX-License-Identifier: GPL-2.0-only */
/* Port events from libibverbs, for the devices whose removal an open context cannot delay. */
#ifndef MONITOR_ASYNC_H
#define MONITOR_ASYNC_H

#include "kernel/device.h"

enum port_news {
	PORT_WENT_UP,
	PORT_WENT_DOWN,
	PORT_CHANGED,
};

/* Opens those that are new, and closes those that have gone. The loop watches them. */
void async_follow(const struct devices *devices);
void async_close(void);

bool async_serves(uint32_t device_index);
void async_read(void (*take)(uint32_t device_index, uint32_t port, enum port_news news));

#endif
