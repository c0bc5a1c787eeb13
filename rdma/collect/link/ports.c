// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/link/causes.h"
#include "collect/link/ports.h"
#include "kernel/port.h"
#include "kernel/schema.h"

/* So that hundreds of ports do not delay the start. */
#define WHOLE_TABLES_PER_POLL 8
/* A driver follows its network interface within this time. */
#define PORT_SETTLING_NS (NS_PER_SECOND / 5)

struct watched_port {
	struct event_link link;
	struct port last;
	bool is_up;
	uint64_t told_ns; /* when news last set is_up */
	bool netdev_is_up;
	bool is_present;
	bool has_whole_tables;
};

static void set_state(struct ports *ports, struct watched_port *port, bool is_up)
{
	struct cause cause;
	struct event event;

	if (port->is_up != is_up && ports->has_polled) {
		event_init_at(&event, is_up ? EVENT_PORT_UP : EVENT_PORT_DOWN,
			      is_up ? SEVERITY_INFO : SEVERITY_ERROR, &port->link);
		/* For one that goes with its device, the device's event says what is wrong. */
		if (!is_up && !port->is_present)
			event.severity = SEVERITY_INFO;
		else if (!is_up)
			event.cause = port_down_cause(&port->link, port_netdev(&port->last),
						      &cause);
		collector_emit(ports->collector, &event);
	}
	port->is_up = is_up;
}

static void report_lid_changes(const struct collector *collector, const struct event_link *link,
			       const struct port *before, const struct port *now)
{
	static const struct {
		const char *event_type, *key;
		unsigned int attr;
	} lids[] = { { "[LID_CHANGE]", "lid", ATTR(LID) },
		     { "[SM_CHANGE]", "sm_lid", ATTR(SM_LID) } };

	for (size_t i = 0; i < ARRAY_SIZE(lids); i++) {
		uint64_t old = attrs_uint(&before->reply.attrs, lids[i].attr);
		uint64_t new = attrs_uint(&now->reply.attrs, lids[i].attr);
		struct event event;

		if (old == new)
			continue;
		event_init_at(&event, lids[i].event_type, SEVERITY_INFO, link);
		event_add_number(&event, lids[i].key, new);
		event_add_number(&event, "was", old);
		collector_emit(collector, &event);
	}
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

static void report_table_changes(const struct collector *collector, const struct event_link *link,
				 const struct port *before, const struct port *now)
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
			struct event event;

			table->format(before, index, old);
			table->format(now, index, new);
			if (!strcmp(old, new))
				continue;
			event_init_at(&event, table->event_type, SEVERITY_INFO, link);
			event_add_number(&event, table->index_key, index);
			event_add_text(&event, table->key, *new ? new : NULL);
			event_add_text(&event, "was", *old ? old : NULL);
			collector_emit(collector, &event);
		}
	}
}

static struct watched_port *find(struct ports *ports, uint32_t device_index, uint32_t number)
{
	for (size_t i = 0; i < ports->count; i++)
		if (ports->all[i].link.index == device_index && ports->all[i].link.port == number)
			return &ports->all[i];
	return NULL;
}

/* Asking a port can cost a dozen firmware commands, so one that would send news is asked seldom. */
static int read_port(struct ports *ports, struct port *now, const struct device *device,
		     uint32_t number, const struct watched_port *port)
{
	if (port && !ports->collector->stream->polls_fully &&
	    (ports->is_announced(ports, device->index) || port_netdev(&port->last))) {
		port_update_gids(now, device, number, &port->last);
		return 0;
	}
	return port_read(now, device, number, PORT_TABLES, port ? &port->last : NULL);
}

static void poll_port(struct ports *ports, const struct device *device, uint32_t number)
{
	struct watched_port *port = find(ports, device->index, number);
	bool is_new = !port;
	struct port now;
	int err = read_port(ports, &now, device, number, port);

	if (port)
		port->is_present = true;
	read_errors_add(&ports->collector->stream->read_errors, device, number, NULL,
			"the GIDs and P_Keys in sysfs of", now.sysfs_error);
	if (err) {
		read_errors_add(&ports->collector->stream->read_errors, device, number, NULL,
				"the state of", err);
		port_free(&now);
		return;
	}

	if (is_new) {
		port = append(ports->all, ports->count);
		*port = (struct watched_port){ .is_present = true,
					       .netdev_is_up = port_is_up(&now) };
	}
	port->link = event_link_of(device, number);
	if (!is_new)
		report_lid_changes(ports->collector, &port->link, &port->last, &now);
	if (!port->told_ns || clock_ns(CLOCK_MONOTONIC) - port->told_ns >= PORT_SETTLING_NS)
		set_state(ports, port, port_is_up(&now));
	if (!is_new)
		report_table_changes(ports->collector, &port->link, &port->last, &now);
	port_free(&port->last);
	port->last = now;
	if (!port->has_whole_tables && ports->whole_tables_left) {
		port_read_table_ends(&port->last, device, number);
		port->has_whole_tables = true;
		ports->whole_tables_left--;
	}
}

/* A port that goes away goes down. */
static void drop_absent(struct ports *ports)
{
	size_t kept = 0;

	for (size_t i = 0; i < ports->count; i++) {
		if (ports->all[i].is_present) {
			ports->all[kept++] = ports->all[i];
		} else {
			set_state(ports, &ports->all[i], false);
			port_free(&ports->all[i].last);
		}
	}
	ports->count = kept;
}

void ports_poll(struct ports *ports)
{
	ports->whole_tables_left = WHOLE_TABLES_PER_POLL;
	for (size_t i = 0; i < ports->count; i++)
		ports->all[i].is_present = false;
	for_each_device(device, ports->collector->stream->scope.kernel)
		for (uint32_t number = 1; number <= device->port_count; number++)
			poll_port(ports, device, number);
	drop_absent(ports);
	ports->has_polled = true;
}

void ports_close(struct ports *ports)
{
	while (ports->count)
		port_free(&ports->all[--ports->count].last);
	free(ports->all);
}

static void tell(struct ports *ports, struct watched_port *port, bool is_up)
{
	set_state(ports, port, is_up);
	port->told_ns = clock_ns(CLOCK_MONOTONIC);
}

void ports_take_state(struct ports *ports, uint32_t device_index, uint32_t number, bool is_up)
{
	struct watched_port *port = find(ports, device_index, number);

	if (port)
		tell(ports, port, is_up);
	stream_poll_within(ports->collector->stream, PORT_SETTLING_NS);
}

void ports_take_netdev(struct ports *ports, uint32_t netdev_index, bool is_up)
{
	for (size_t i = 0; i < ports->count; i++) {
		struct watched_port *port = &ports->all[i];

		if (attrs_uint(&port->last.reply.attrs, ATTR(NDEV_INDEX)) != netdev_index)
			continue;
		stream_poll_within(ports->collector->stream, PORT_SETTLING_NS);
		if (port->netdev_is_up != is_up && !ports->is_announced(ports, port->link.index))
			tell(ports, port, is_up);
		port->netdev_is_up = is_up;
	}
}

void ports_take_device_event(struct ports *ports, const struct event *event)
{
	for (size_t i = 0; i < ports->count; i++) {
		struct event_link *link = &ports->all[i].link;

		if (link->index == event->link.index && !strcmp(event->type, EVENT_RENAME))
			memcpy(link->name, event->link.name, sizeof(link->name));
		if (link->index == event->link.index && !strcmp(event->type, EVENT_UNREGISTER))
			ports->all[i].is_present = false;
	}
	drop_absent(ports);
}
