/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Devices coming, going and changing names. The kernel announces the first two
 * since Linux 6.12, and renames since 6.13; the rest is found out here.
 */
#ifndef MONITOR_DEVICES_H
#define MONITOR_DEVICES_H

#include "cmd/monitor/event.h"
#include "kernel/uevents.h"

int device_events_open(void (*report)(const struct event *event));
void device_events_close(void);

/* Whether the kernel announces everything, so that hints and looks add nothing. */
bool device_events_are_announced(void);

/* Returns 0, -1, or how many notifications were lost; then call device_events_look(true). */
int device_events_read(void);

int device_events_take_hint(const struct hint *hint);

/* Reports what has changed that the kernel does not announce, or else @everything. */
int device_events_look(bool everything);

#endif
