// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "collect/verbs/devices.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "probe/probes.h"
#include "scope/scope.h"
#include "sys/loop.h"
#include "sys/textfile.h"

void call_devices_open(struct call_devices *devices, struct kernel *kernel)
{
	struct stat netns = { 0 };

	stat("/proc/self/ns/net", &netns);
	*devices = (struct call_devices){ .kernel = kernel, .own_netns = netns.st_ino };
}

void call_devices_forget(struct call_devices *devices)
{
	id_map_free(&devices->names_by_node, free);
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

static bool has_netdev(const struct port *port, uint32_t netdev_index)
{
	for (size_t i = 0; i < port->gid_count; i++)
		if (port->gids[i].ndev_ifindex == netdev_index)
			return true;
	return attrs_uint(&port->reply.attrs, ATTR(NDEV_INDEX)) == netdev_index;
}

/* rdma_cm has no device until it has resolved, and then takes the route's. A VLAN shows only in the GIDs. */
static const struct device *device_towards(struct kernel *kernel, const struct verb_call *call)
{
	struct route_query query;
	struct route route;

	if (!resolution_query(call, &query) || route_find(&route, &query))
		return NULL;
	for (unsigned int parts = 0; parts <= PORT_TYPED_GIDS; parts += PORT_TYPED_GIDS) {
		for_each_device(device, kernel) {
			for (uint32_t number = 1; number <= device->port_count; number++) {
				struct port port;
				bool is_it = !port_read(&port, device, number, parts, NULL) &&
					     has_netdev(&port, route.netdev_index);

				port_free(&port);
				if (is_it)
					return device;
			}
		}
	}
	return NULL;
}

int call_find_device(struct call_devices *devices, struct call *call)
{
	const struct verb_call *raw = call->raw;
	struct kernel *kernel = devices->kernel;
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	call->is_in_our_netns = raw->netns == devices->own_netns;
	/* An opening may be the first of a new device that has an old one's node. */
	call->device_name = id_map_get(&devices->names_by_node, raw->node);
	if (raw->node && (!call->device_name || raw->verb == VERB_OPEN_DEVICE || raw->error))
		call->device_name = name_of_node(devices, raw->node);
	if (raw->node && !raw->error && raw->verb != VERB_OPEN_DEVICE)
		return 0;

	if (now_ns - devices->read_ns > NS_PER_SECOND ||
	    (call->device_name &&
	     !devices_find(kernel, call->device_name, strlen(call->device_name)))) {
		kernel_drop_caches(kernel);
		devices->read_ns = now_ns;
	}
	if (devices_load(kernel))
		return -1;
	if (raw->node) {
		call->device = call->device_name ? devices_find(kernel, call->device_name,
								strlen(call->device_name)) :
						   NULL;
	} else if (call->is_in_our_netns) {
		call->device = device_towards(kernel, raw);
		call->device_name = call->device ? call->device->name : NULL;
	}
	return 0;
}
