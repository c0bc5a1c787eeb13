/* SPDX-License-Identifier: GPL-2.0-only */
/* A change to a device, whether the kernel announced it or a comparison found it. */
#ifndef MONITOR_EVENT_H
#define MONITOR_EVENT_H

#include <net/if.h>

#include "kernel/device.h"

/* What an event does not concern is 0 or "". Device indexes start at 0, hence the flag. */
struct event {
	unsigned int type;
	bool has_device;
	uint32_t device_index;
	char device_name[DEVICE_NAME_SIZE];
	uint32_t port;
	uint32_t netdev_index;
	char netdev_name[IFNAMSIZ];
};

typedef void event_handler(const struct event *event, void *context);

/* From a notification, or from a reply about a device or port. */
struct event event_from_attrs(unsigned int type, const struct attrs *attrs);
void event_print(const struct event *event);

/* These begin the row of any other kind of event; the caller ends it. */
void event_begin(const char *type, uint64_t age_ns);
void event_begin_at(const char *type, const struct event *place);

#endif
