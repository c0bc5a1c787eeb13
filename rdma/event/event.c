// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "event/event.h"
#include "sys/loop.h"

struct event_link event_link_of(const struct device *device, uint32_t port)
{
	struct event_link link = { device->index, .port = port };

	snprintf(link.name, sizeof(link.name), "%s", device->name);
	return link;
}

void event_init_at(struct event *event, const char *type, enum severity severity,
		   const struct event_link *link)
{
	event_init(event, type, severity, clock_ns(CLOCK_REALTIME));
	event->link = *link;
	event_add(event, EVENT_LINK);
}
