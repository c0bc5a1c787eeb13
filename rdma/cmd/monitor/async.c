// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/monitor/monitor.h"
#include "kernel/devlink.h"
#include "kernel/pci.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/scope.h"

/* udev may still be making the node or setting its mode, so a failure is not the last word. */
#define OPEN_ATTEMPTS 5

struct listener {
	struct event place;
	char bus_name[BUS_NAME_SIZE];
	struct ibv_context *context;
	unsigned int attempts_left;
	bool has_held_back_fatal;
	bool has_fatal_from_verbs, has_fatal_from_devlink;
};

/* On Ethernet, mlx5 turns its local loopback on for as long as it has a second user. */
static bool is_harmless_to_open(const struct device *device)
{
	struct verbs_node node;

	return !verbs_node_of(device, &node) && verbs_can_disassociate(&node) &&
	       (node.driver != RDMA_DRIVER_MLX5 || !strcmp(device->protocol, "ib"));
}

static void tell(const struct listener *listener, const char *type, uint32_t port)
{
	struct event place = listener->place;

	place.port = port;
	event_begin_at(type, &place);
	print_row_end();
}

static void hang_up(struct monitor *monitor, struct listener *listener)
{
	if (listener->context) {
		loop_unwatch(&monitor->loop, listener->context->async_fd);
		verbs.close_device(listener->context);
	}
	listener->context = NULL;
}

static void try_to_listen(struct monitor *monitor, struct listener *listener,
			  const struct device *device)
{
	const char *reason = NULL;

	listener->attempts_left--;
	listener->context = is_harmless_to_open(device) ? verbs_open(device, &reason) : NULL;
	if (reason && !listener->attempts_left)
		notice("Warning: cannot open %s for its events: %s. A change that lasts less than a second may be missed.",
		       device->name, reason);
	if (!listener->context)
		return;
	loop_watch(&monitor->loop, listener->context->async_fd);
	if (fcntl(listener->context->async_fd, F_SETFL, O_NONBLOCK))
		hang_up(monitor, listener);
}

static struct listener *find(struct monitor *monitor, uint32_t device_index)
{
	for (size_t i = 0; i < monitor->listener_count; i++)
		if (monitor->listeners[i].place.device_index == device_index)
			return &monitor->listeners[i];
	return NULL;
}

/* Also for an open device, whose own event can lose the race against the driver's recovery. */
static void take_fatal_from_devlink(const char *bus_name, void *context)
{
	struct monitor *monitor = context;

	for (size_t i = 0; i < monitor->listener_count; i++) {
		struct listener *listener = &monitor->listeners[i];

		if (listener->has_fatal_from_verbs || strcmp(listener->bus_name, bus_name) != 0)
			continue;
		tell(listener, "[DEVICE_FATAL]", 0);
		listener->has_fatal_from_devlink = true;
	}
}

static void read_devlink(struct monitor *monitor)
{
	int err = monitor->devlink.socket ?
			  devlink_read(&monitor->devlink, take_fatal_from_devlink, monitor) :
			  0;

	if (err)
		notice("Warning: lost news from devlink: %s. A fatal error may have been missed.",
		       strerror(-err));
}

static void listen_to_devlink(struct monitor *monitor)
{
	int err = devlink_listen(&monitor->devlink);

	monitor->has_tried_devlink = true;
	if (!err)
		loop_watch(&monitor->loop, netlink_fd(&monitor->devlink));
	else if (err != -ENOENT)
		notice("Warning: cannot listen to devlink: %s. A fatal error may be missed.",
		       strerror(-err));
}

static struct listener *add_listener(struct monitor *monitor, const struct device *device)
{
	struct listener *listener = append(monitor->listeners, monitor->listener_count);
	struct pci_place pci;

	*listener =
		(struct listener){ .place = { .has_device = true, .device_index = device->index },
				   .attempts_left = OPEN_ATTEMPTS };
	pci_place_read(&pci, device);
	memcpy(listener->bus_name, pci.bus_name, sizeof(pci.bus_name));
	if (*pci.bus_name && !monitor->has_tried_devlink)
		listen_to_devlink(monitor);
	return listener;
}

void async_close(struct monitor *monitor)
{
	while (monitor->listener_count)
		hang_up(monitor, &monitor->listeners[--monitor->listener_count]);
	free(monitor->listeners);
	netlink_close(&monitor->devlink);
}

bool async_serves(struct monitor *monitor, uint32_t device_index)
{
	const struct listener *listener = find(monitor, device_index);

	return listener && listener->context;
}

/* A device that is being removed still answers by its index, but is in no listing. */
static bool is_leaving(struct kernel *kernel, uint32_t device_index)
{
	kernel_drop_caches(kernel);
	return !devices_load(kernel) && !devices_find_index(kernel, device_index);
}

/* Every removal ends with this event too. */
static void take_fatal(struct monitor *monitor, struct listener *listener)
{
	if (listener->has_fatal_from_devlink)
		return;
	if (!listener->has_held_back_fatal &&
	    is_leaving(monitor->kernel, listener->place.device_index)) {
		listener->has_held_back_fatal = true;
		return;
	}
	tell(listener, "[DEVICE_FATAL]", 0);
	listener->has_fatal_from_verbs = true;
}

static void take_event(struct monitor *monitor, struct listener *listener,
		       const struct ibv_async_event *event)
{
	enum ibv_event_type type = event->event_type;

	if (type == IBV_EVENT_PORT_ACTIVE || type == IBV_EVENT_PORT_ERR) {
		ports_take_state(monitor, listener->place.device_index, event->element.port_num,
				 type == IBV_EVENT_PORT_ACTIVE);
		return;
	}
	if (type == IBV_EVENT_DEVICE_FATAL)
		take_fatal(monitor, listener);
	if (type == IBV_EVENT_CLIENT_REREGISTER)
		tell(listener, "[SM_RESTART]", event->element.port_num);
	monitor_poll_within(monitor, 0);
}

static void read_events(struct monitor *monitor, struct listener *listener)
{
	struct ibv_async_event event;

	for (errno = 0; !verbs.get_async_event(listener->context, &event); errno = 0) {
		verbs.ack_async_event(&event);
		take_event(monitor, listener, &event);
	}
	/* The kernel has taken the device away. */
	if (errno != EAGAIN && errno != EINTR) {
		hang_up(monitor, listener);
		monitor_poll_within(monitor, 0);
	}
}

void async_read(struct monitor *monitor)
{
	read_devlink(monitor);
	for (size_t i = 0; i < monitor->listener_count; i++)
		if (monitor->listeners[i].context)
			read_events(monitor, &monitor->listeners[i]);
}

/* The kernel leaves a removed device's queue open, so only its index says that no more will come. */
static bool has_ended(struct kernel *kernel, const struct listener *listener)
{
	const struct device device = { .kernel = kernel, .index = listener->place.device_index };

	return !devices_find_index(kernel, device.index) &&
	       (!listener->context || device_is_gone(&device));
}

/* A device's last words are heard before it is forgotten. */
void async_follow_devices(struct monitor *monitor)
{
	read_devlink(monitor);
	for (size_t i = monitor->listener_count; i--;) {
		struct listener *listener = &monitor->listeners[i];

		if (!has_ended(monitor->kernel, listener))
			continue;
		if (listener->context)
			read_events(monitor, listener);
		hang_up(monitor, listener);
		*listener = monitor->listeners[--monitor->listener_count];
	}
	for_each_device(device, monitor->kernel) {
		struct listener *listener = find(monitor, device->index) ?:
						    add_listener(monitor, device);

		snprintf(listener->place.device_name, DEVICE_NAME_SIZE, "%s", device->name);
		if (!listener->context && listener->attempts_left)
			try_to_listen(monitor, listener, device);
	}
}
