// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/monitor/monitor.h"
#include "cmd/monitor/port_changes.h"
#include "kernel/schema.h"
#include "print/print.h"

/* So that hundreds of ports do not delay the start. */
#define WHOLE_TABLES_PER_POLL 8

struct watched_port {
	struct event place;
	struct port last;
	bool is_up;
	uint64_t told_ns; /* when news last set is_up */
	bool netdev_is_up;
	bool is_present;
	bool has_whole_tables;
};

static void set_state(struct monitor *monitor, struct watched_port *port, bool is_up)
{
	if (port->is_up != is_up && monitor->has_polled_ports) {
		event_begin_at(is_up ? "[PORT_UP]" : "[PORT_DOWN]", &port->place);
		print_row_end();
	}
	port->is_up = is_up;
}

static struct watched_port *find(struct monitor *monitor, uint32_t device_index, uint32_t number)
{
	for (size_t i = 0; i < monitor->port_count; i++)
		if (monitor->ports[i].place.device_index == device_index &&
		    monitor->ports[i].place.port == number)
			return &monitor->ports[i];
	return NULL;
}

/* Asking a port can cost a dozen firmware commands, so one that would send news is asked seldom. */
static int read_port(struct monitor *monitor, struct port *now, const struct device *device,
		     uint32_t number, const struct watched_port *port)
{
	if (port && !monitor->asks_ports &&
	    (async_serves(monitor, device->index) || port_netdev(&port->last))) {
		port_update_gids(now, device, number, &port->last);
		return 0;
	}
	return port_read(now, device, number, PORT_TABLES, port ? &port->last : NULL);
}

static void poll_port(struct monitor *monitor, const struct device *device, uint32_t number)
{
	struct watched_port *port = find(monitor, device->index, number);
	bool is_new = !port;
	struct port now;
	int err = read_port(monitor, &now, device, number, port);

	if (port)
		port->is_present = true;
	if (now.sysfs_error)
		read_errors_add(&monitor->read_errors, device, number, NULL,
				"the GIDs and P_Keys in sysfs of", now.sysfs_error);
	if (err) {
		if (err != -EINVAL || !device_is_gone(device))
			read_errors_add(&monitor->read_errors, device, number, NULL, "the state of",
					err);
		port_free(&now);
		return;
	}

	if (is_new) {
		port = append(monitor->ports, monitor->port_count);
		*port = (struct watched_port){ .is_present = true,
					       .netdev_is_up = port_is_up(&now) };
	}
	port->place = event_from_attrs(0, &now.reply.attrs);
	port->place.netdev_index = 0;
	port->place.netdev_name[0] = '\0';
	if (!is_new)
		print_lid_changes(&port->place, &port->last, &now);
	if (!port->told_ns || clock_ns(CLOCK_MONOTONIC) - port->told_ns >= PORT_SETTLING_NS)
		set_state(monitor, port, port_is_up(&now));
	if (!is_new)
		print_table_changes(&port->place, &port->last, &now);
	port_free(&port->last);
	port->last = now;
	if (!port->has_whole_tables && monitor->whole_tables_left) {
		port_read_table_ends(&port->last, device, number);
		port->has_whole_tables = true;
		monitor->whole_tables_left--;
	}
}

/* A port that goes away goes down. */
static void drop_absent(struct monitor *monitor)
{
	size_t kept = 0;

	for (size_t i = 0; i < monitor->port_count; i++) {
		if (monitor->ports[i].is_present) {
			monitor->ports[kept++] = monitor->ports[i];
		} else {
			set_state(monitor, &monitor->ports[i], false);
			port_free(&monitor->ports[i].last);
		}
	}
	monitor->port_count = kept;
}

void ports_poll(struct monitor *monitor)
{
	monitor->whole_tables_left = WHOLE_TABLES_PER_POLL;
	for (size_t i = 0; i < monitor->port_count; i++)
		monitor->ports[i].is_present = false;
	for_each_device(device, monitor->kernel)
		for (uint32_t number = 1; number <= device->port_count; number++)
			poll_port(monitor, device, number);
	drop_absent(monitor);
	monitor->has_polled_ports = true;
}

void ports_close(struct monitor *monitor)
{
	while (monitor->port_count)
		port_free(&monitor->ports[--monitor->port_count].last);
	free(monitor->ports);
}

static void tell(struct monitor *monitor, struct watched_port *port, bool is_up)
{
	set_state(monitor, port, is_up);
	port->told_ns = clock_ns(CLOCK_MONOTONIC);
}

void ports_take_state(struct monitor *monitor, uint32_t device_index, uint32_t number, bool is_up)
{
	struct watched_port *port = find(monitor, device_index, number);

	if (port)
		tell(monitor, port, is_up);
	monitor_poll_within(monitor, PORT_SETTLING_NS);
}

void ports_take_netdev(struct monitor *monitor, uint32_t netdev_index, bool is_up)
{
	for (size_t i = 0; i < monitor->port_count; i++) {
		struct watched_port *port = &monitor->ports[i];

		if (attrs_uint(&port->last.reply.attrs, ATTR(NDEV_INDEX)) != netdev_index)
			continue;
		monitor_poll_within(monitor, PORT_SETTLING_NS);
		if (port->netdev_is_up != is_up && !async_serves(monitor, port->place.device_index))
			tell(monitor, port, is_up);
		port->netdev_is_up = is_up;
	}
}

void ports_take_device_event(struct monitor *monitor, const struct event *event)
{
	for (size_t i = 0; i < monitor->port_count; i++) {
		struct event *place = &monitor->ports[i].place;

		if (!event->has_device || place->device_index != event->device_index)
			continue;
		if (event->type == RDMA_RENAME_EVENT)
			memcpy(place->device_name, event->device_name, sizeof(place->device_name));
		if (event->type == RDMA_UNREGISTER_EVENT)
			monitor->ports[i].is_present = false;
	}
	drop_absent(monitor);
}
