/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef EVENT_PRINT_H
#define EVENT_PRINT_H

#include "event/event.h"

/* How a line begins. Any event can be printed in either. */
enum event_style {
	STYLE_MONITOR, /* iproute2's: "[TYPE]\tdev INDEX NAME port N" */
	STYLE_SNOOP,   /* tcpdump's: "TIME NAME/N" */
};

/* One line, or one JSON object. */
void event_print(const struct event *event, enum event_style style);

#endif
