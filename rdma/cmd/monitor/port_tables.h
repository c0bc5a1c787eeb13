/* SPDX-License-Identifier: GPL-2.0-only */
/* Changes in a port's GID and P_Key tables. */
#ifndef MONITOR_PORT_TABLES_H
#define MONITOR_PORT_TABLES_H

#include "cmd/monitor/event.h"

#define TABLE_ENTRY_SIZE 48

struct port_tables {
	struct port_table {
		char (*entries)[TABLE_ENTRY_SIZE]; /* as printed; "" if unused */
		size_t count;			   /* up to the last that has ever been used */
	} gids, pkeys;
};

/* The first look only takes note. */
void port_tables_look(struct port_tables *tables, const struct device *device,
		      const struct event *place, bool is_first);
void port_tables_free(struct port_tables *tables);

#endif
