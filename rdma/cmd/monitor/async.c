// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/monitor/monitor.h"
#include "kernel/verbs.h"
#include "out/diag.h"
#include "sys/kernel_version.h"

/* udev may still be making the node or setting its mode, so a failure is not the last word. */
#define OPEN_ATTEMPTS 5

struct listener {
	uint32_t device_index;
	struct ibv_context *context;
	unsigned int attempts_left;
};

/*
 * The kernel cannot be asked whether a driver has disassociate_ucontext. With
 * any other, removal waits for every process that has the device open.
 */
static bool lets_go_of_users(const struct device *device)
{
	static const struct {
		unsigned int driver, major, minor;
	} since[] = {
		{ RDMA_DRIVER_MLX5, 5, 10 }, { RDMA_DRIVER_MLX4, 5, 10 },
		{ RDMA_DRIVER_HNS, 5, 10 },  { RDMA_DRIVER_I40IW /* irdma */, 6, 1 },
		{ RDMA_DRIVER_RXE, 7, 3 },
	};
	struct verbs_node node;

	if (verbs_node_of(device, &node))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(since); i++)
		if (since[i].driver == node.driver)
			return kernel_is_at_least(since[i].major, since[i].minor);
	return false;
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
	listener->context = lets_go_of_users(device) ? verbs_open(device, &reason) : NULL;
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
		if (monitor->listeners[i].device_index == device_index)
			return &monitor->listeners[i];
	return NULL;
}

void async_follow_devices(struct monitor *monitor)
{
	for (size_t i = monitor->listener_count; i--;) {
		if (!devices_find_index(monitor->kernel, monitor->listeners[i].device_index)) {
			hang_up(monitor, &monitor->listeners[i]);
			monitor->listeners[i] = monitor->listeners[--monitor->listener_count];
		}
	}
	for_each_device(device, monitor->kernel) {
		struct listener *listener = find(monitor, device->index);

		if (!listener) {
			listener = append(monitor->listeners, monitor->listener_count);
			*listener = (struct listener){ device->index, NULL, OPEN_ATTEMPTS };
		}
		if (!listener->context && listener->attempts_left)
			try_to_listen(monitor, listener, device);
	}
}

void async_close(struct monitor *monitor)
{
	while (monitor->listener_count)
		hang_up(monitor, &monitor->listeners[--monitor->listener_count]);
	free(monitor->listeners);
}

bool async_serves(struct monitor *monitor, uint32_t device_index)
{
	const struct listener *listener = find(monitor, device_index);

	return listener && listener->context;
}

static void read_events(struct monitor *monitor, struct listener *listener)
{
	struct ibv_async_event event;

	errno = 0;
	while (!verbs.get_async_event(listener->context, &event)) {
		verbs.ack_async_event(&event);
		if (event.event_type == IBV_EVENT_PORT_ACTIVE ||
		    event.event_type == IBV_EVENT_PORT_ERR)
			ports_take_state(monitor, listener->device_index, event.element.port_num,
					 event.event_type == IBV_EVENT_PORT_ACTIVE);
		else
			monitor_poll_within(monitor, 0);
	}
	/* The kernel has taken the device away. */
	if (errno != EAGAIN && errno != EINTR) {
		hang_up(monitor, listener);
		monitor_poll_within(monitor, 0);
	}
}

void async_read(struct monitor *monitor)
{
	for (size_t i = 0; i < monitor->listener_count; i++)
		if (monitor->listeners[i].context)
			read_events(monitor, &monitor->listeners[i]);
}
