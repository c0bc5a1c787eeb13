// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "out/diag.h"
#include "cmd/monitor/port_tables.h"
#include "out/print.h"
#include "kernel/sysfs.h"

/* A table has up to a thousand entries, and fills from its start. */
#define LOOK_AHEAD 8

struct table_type {
	const char *event_type, *index_key, *key;
	int (*read)(const struct device *device, uint32_t port, size_t index, char *text);
};

static int read_gid(const struct device *device, uint32_t port, size_t index, char *text)
{
	static const uint8_t unused[GID_SIZE];
	uint8_t gid[GID_SIZE];
	int err = sysfs_gid(device, port, index, gid);

	if (!err && memcmp(gid, unused, GID_SIZE) != 0)
		inet_ntop(AF_INET6, gid, text, TABLE_ENTRY_SIZE);
	return err;
}

static int read_pkey(const struct device *device, uint32_t port, size_t index, char *text)
{
	uint16_t pkey;
	int err = sysfs_pkey(device, port, index, &pkey);

	/* The top bit is only the kind of membership. */
	if (!err && pkey & 0x7fff)
		snprintf(text, TABLE_ENTRY_SIZE, "0x%04x", pkey);
	return err;
}

static void print_entry(const char *key, const char *text)
{
	print_text(" ");
	print_label(key);
	if (*text)
		print_string(text);
	else
		print_null("none");
}

static void look_at(struct port_table *table, const struct table_type *type,
		    const struct device *device, const struct event *place, bool is_first)
{
	for (size_t index = 0; is_first || index < table->count + LOOK_AHEAD; index++) {
		char text[TABLE_ENTRY_SIZE] = "";

		if (type->read(device, place->port, index, text))
			return;
		if (!strcmp(text, index < table->count ? table->entries[index] : ""))
			continue;

		if (index >= table->count)
			table->entries = resize_array(table->entries, index + 1, TABLE_ENTRY_SIZE);
		while (table->count <= index)
			table->entries[table->count++][0] = '\0';
		if (!is_first) {
			event_begin_at(type->event_type, place);
			print_text(" ");
			print_label(type->index_key);
			print_uint(index);
			print_entry(type->key, text);
			print_entry("was", table->entries[index]);
			print_row_end();
		}
		memcpy(table->entries[index], text, sizeof(text));
	}
}

void port_tables_look(struct port_tables *tables, const struct device *device,
		      const struct event *place, bool is_first)
{
	static const struct table_type gids = { "[GID_CHANGE]", "gid_index", "gid", read_gid };
	static const struct table_type pkeys = { "[PKEY_CHANGE]", "pkey_index", "pkey", read_pkey };

	look_at(&tables->gids, &gids, device, place, is_first);
	look_at(&tables->pkeys, &pkeys, device, place, is_first);
}

void port_tables_free(struct port_tables *tables)
{
	free(tables->gids.entries);
	free(tables->pkeys.entries);
}
