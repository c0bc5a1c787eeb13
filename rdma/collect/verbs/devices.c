// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/verbs/devices.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "kernel/verbs.h"
#include "probe/probes.h"
#include "scope/scope.h"
#include "sys/loop.h"
#include "sys/textfile.h"

void call_devices_forget(struct call_devices *devices)
{
	id_map_free(&devices->names_by_node, free);
	id_map_free(&devices->limits, free);
}

static const char *name_of_node(struct call_devices *devices, uint32_t node)
{
	char name[DEVICE_NAME_SIZE];

	if (!textfile_read(name, sizeof(name), "/sys/dev/char/%u:%u/ibdev",
			   node >> KERNEL_MINOR_BITS, node & ((1 << KERNEL_MINOR_BITS) - 1))) {
		free(id_map_get(&devices->names_by_node, node));
		id_map_set(&devices->names_by_node, node, copy_of(name, strlen(name) + 1));
	}
	return id_map_get(&devices->names_by_node, node);
}

static bool is_on_netdev(const struct device *device, uint32_t number, uint32_t netdev_index)
{
	struct port port;
	bool is_it = !port_read(&port, device, number, 0, NULL) &&
		     attrs_uint(&port.reply.attrs, ATTR(NDEV_INDEX)) == netdev_index;

	port_free(&port);
	return is_it;
}

static bool has_gid_of(const struct port *port, uint32_t netdev_index)
{
	for (size_t i = 0; port && i < port->gid_count; i++)
		if (port->gids[i].ndev_ifindex == netdev_index)
			return true;
	return false;
}

/* rdma_cm has no device until it has resolved, and then takes the route's. A VLAN shows only in the GIDs. */
static void find_device_towards(struct call *call)
{
	struct route_query query;
	struct route route;

	if (!resolution_query(call->raw, &query) || route_find(&route, &query))
		return;
	for (int by_gids = 0; by_gids <= 1; by_gids++) {
		for_each_device(device, call->kernel) {
			for (uint32_t number = 1; number <= device->port_count; number++) {
				if (by_gids ? has_gid_of(call_port(call, device, number),
							 route.netdev_index) :
					      is_on_netdev(device, number, route.netdev_index)) {
					call->device = device;
					call->link = event_link_of(device, number);
					return;
				}
			}
		}
	}
}

int call_find_device(struct call *call)
{
	const struct verb_call *raw = call->raw;
	struct call_devices *devices = call->devices;
	struct kernel *kernel = call->kernel;
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);
	const char *name = id_map_get(&devices->names_by_node, raw->node);
	/* An opening may be the first of a new device that has an old one's node. */
	bool needs_device = !name || raw->verb == VERB_OPEN_DEVICE || raw->error;

	if (raw->node && needs_device)
		name = name_of_node(devices, raw->node);
	snprintf(call->link.name, sizeof(call->link.name), "%s", name ?: "");
	call->device = NULL;
	if (needs_device && (now_ns - devices->read_ns > NS_PER_SECOND ||
			     (name && !devices_find(kernel, name, strlen(name))))) {
		kernel_drop_caches(kernel);
		devices->read_ns = now_ns;
	}
	if (devices_load(kernel))
		return -1;
	if (name)
		call->device = devices_find(kernel, name, strlen(name));
	else if (is_of_cm(raw) && call->is_in_callers_netns)
		find_device_towards(call);
	if (call->device)
		call->link.index = call->device->index;
	return 0;
}

const struct ibv_device_attr *call_device_limits(const struct call *call)
{
	struct id_map *known = &call->devices->limits;
	struct ibv_device_attr limits;

	if (!call->device)
		return NULL;
	if (!id_map_get(known, call->device->index) && verbs_limits(call->device, &limits))
		id_map_set(known, call->device->index, copy_of(&limits, sizeof(limits)));
	return id_map_get(known, call->device->index);
}
