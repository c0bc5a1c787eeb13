/* SPDX-License-Identifier: GPL-2.0-only */
/* The events between two snapshots of a port. */
#ifndef MONITOR_PORT_CHANGES_H
#define MONITOR_PORT_CHANGES_H

#include "cmd/monitor/event.h"
#include "kernel/port.h"

void print_lid_changes(const struct event *place, const struct port *before,
		       const struct port *now);
void print_table_changes(const struct event *place, const struct port *before,
			 const struct port *now);

#endif
