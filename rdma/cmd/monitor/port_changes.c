// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>

#include "cmd/monitor/port_changes.h"
#include "kernel/schema.h"
#include "print/print.h"

static void print_number_change(const char *type, const char *key, const struct event *place,
				uint32_t before, uint32_t now)
{
	if (before == now)
		return;
	event_begin_at(type, place);
	print_text(" ");
	print_uint_pair(key, now);
	print_label("was");
	print_uint(before);
	print_row_end();
}

void print_lid_changes(const struct event *place, const struct port *before, const struct port *now)
{
	const struct attrs *old = &before->reply.attrs, *new = &now->reply.attrs;

	print_number_change("[LID_CHANGE]", "lid", place, attrs_uint(old, ATTR(LID)),
			    attrs_uint(new, ATTR(LID)));
	print_number_change("[SM_CHANGE]", "sm_lid", place, attrs_uint(old, ATTR(SM_LID)),
			    attrs_uint(new, ATTR(SM_LID)));
}

/* These leave @text empty for an unused entry. */
static void format_gid(const struct port *port, size_t index, char *text)
{
	if (index < port->gid_count && gid_is_used(&port->gids[index].gid))
		inet_ntop(AF_INET6, port->gids[index].gid.raw, text, INET6_ADDRSTRLEN);
}

static void format_pkey(const struct port *port, size_t index, char *text)
{
	if (index < port->pkey_count && port->pkeys[index])
		sprintf(text, "0x%04x", port->pkeys[index]);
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

void print_table_changes(const struct event *place, const struct port *before,
			 const struct port *now)
{
	const struct {
		const char *event_type, *index_key, *key;
		void (*format)(const struct port *port, size_t index, char *text);
		size_t count;
	} tables[] = {
		{ "[GID_CHANGE]", "gid_index", "gid", format_gid, now->gid_count },
		{ "[PKEY_CHANGE]", "pkey_index", "pkey", format_pkey, now->pkey_count },
	}, *table;

	for (table = tables; table < tables + ARRAY_SIZE(tables); table++) {
		for (size_t index = 0; index < table->count; index++) {
			char old[INET6_ADDRSTRLEN] = "", new[INET6_ADDRSTRLEN] = "";

			table->format(before, index, old);
			table->format(now, index, new);
			if (!strcmp(old, new))
				continue;
			event_begin_at(table->event_type, place);
			print_text(" ");
			print_label(table->index_key);
			print_uint(index);
			print_entry(table->key, new);
			print_entry("was", old);
			print_row_end();
		}
	}
}
