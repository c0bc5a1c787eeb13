// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "out/diag.h"
#include "sys/loop.h"
#include "cmd/monitor/async.h"
#include "cmd/monitor/ports.h"
#include "cmd/monitor/port_tables.h"
#include "kernel/port.h"
#include "out/print.h"

struct port {
	struct event place;
	bool is_up;
	uint64_t told_ns; /* when news last set is_up */
	uint32_t netdev_index;
	bool netdev_is_up;
	uint32_t lid, sm_lid;
	struct port_tables tables;
	bool is_present;
};

static struct port *ports;
static size_t count;
static bool has_looked;

static void set_state(struct port *port, bool is_up)
{
	if (port->is_up != is_up && has_looked) {
		event_begin_at(is_up ? "[PORT_UP]" : "[PORT_DOWN]", &port->place);
		print_row_end();
	}
	port->is_up = is_up;
}

static void report_change(const struct port *port, const char *type, const char *key,
			  uint32_t before, uint32_t after)
{
	if (before == after)
		return;
	event_begin_at(type, &port->place);
	print_text(" ");
	print_uint_pair(key, after);
	print_label("was");
	print_uint(before);
	print_row_end();
}

static struct port *find(uint32_t device_index, uint32_t number)
{
	for (size_t i = 0; i < count; i++)
		if (ports[i].place.device_index == device_index && ports[i].place.port == number)
			return &ports[i];
	return NULL;
}

static void look_at(const struct device *device, uint32_t number)
{
	struct port *port = find(device->index, number);
	bool is_new = !port, is_up;
	struct attrs reply;

	if (port)
		port->is_present = true;
	if (nldev_get(device_request(device, number, RDMA_NLDEV_CMD_PORT_GET), &reply))
		return;
	is_up = port_is_up(&reply);

	if (is_new) {
		ports = resize_array(ports, count + 1, sizeof(*ports));
		port = &ports[count++];
		*port = (struct port){ .is_present = true, .netdev_is_up = is_up };
	}
	port->place = event_from_attrs(0, &reply);
	port->netdev_index = port->place.netdev_index;
	port->place.netdev_index = 0;
	port->place.netdev_name[0] = '\0';
	if (!is_new) {
		report_change(port, "[LID_CHANGE]", "lid", port->lid,
			      attrs_uint(&reply, ATTR(LID)));
		report_change(port, "[SM_CHANGE]", "sm_lid", port->sm_lid,
			      attrs_uint(&reply, ATTR(SM_LID)));
	}
	port->lid = attrs_uint(&reply, ATTR(LID));
	port->sm_lid = attrs_uint(&reply, ATTR(SM_LID));
	if (!port->told_ns || clock_ns(CLOCK_MONOTONIC) - port->told_ns >= PORT_SETTLING_NS)
		set_state(port, is_up);
	port_tables_look(&port->tables, device, &port->place, is_new);
}

/* A port that goes away goes down. */
static void drop_absent(void)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		if (ports[i].is_present) {
			ports[kept++] = ports[i];
		} else {
			set_state(&ports[i], false);
			port_tables_free(&ports[i].tables);
		}
	}
	count = kept;
}

void ports_look(const struct devices *devices)
{
	const struct device *device;

	for (size_t i = 0; i < count; i++)
		ports[i].is_present = false;
	for_each_device(device, devices)
		for (uint32_t number = 1; number <= device->port_count; number++)
			look_at(device, number);
	drop_absent();
	has_looked = true;
}

void ports_forget(void)
{
	while (count)
		port_tables_free(&ports[--count].tables);
	free(ports);
	ports = NULL;
	has_looked = false;
}

static void tell(struct port *port, bool is_up)
{
	set_state(port, is_up);
	port->told_ns = clock_ns(CLOCK_MONOTONIC);
}

void ports_take_state(uint32_t device_index, uint32_t number, bool is_up)
{
	struct port *port = find(device_index, number);

	if (port)
		tell(port, is_up);
}

bool ports_take_netdev(uint32_t netdev_index, bool is_up)
{
	bool is_ours = false;

	for (size_t i = 0; i < count; i++) {
		struct port *port = &ports[i];

		if (port->netdev_index != netdev_index)
			continue;
		is_ours = true;
		if (port->netdev_is_up != is_up && !async_serves(port->place.device_index))
			tell(port, is_up);
		port->netdev_is_up = is_up;
	}
	return is_ours;
}

void ports_take_device_event(const struct event *event)
{
	for (size_t i = 0; i < count; i++) {
		struct event *place = &ports[i].place;

		if (!event->has_device || place->device_index != event->device_index)
			continue;
		if (event->type == RDMA_RENAME_EVENT)
			memcpy(place->device_name, event->device_name, sizeof(place->device_name));
		if (event->type == RDMA_UNREGISTER_EVENT)
			ports[i].is_present = false;
	}
	drop_absent();
}
