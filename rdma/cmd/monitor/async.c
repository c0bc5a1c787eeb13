// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "out/diag.h"
#include "sys/kernel_version.h"
#include "sys/loop.h"
#include "cmd/monitor/async.h"
#include "kernel/verbs.h"

/* udev may still be making the node or setting its mode, so a failure is not the last word. */
#define OPEN_ATTEMPTS 5

struct listener {
	uint32_t device_index;
	struct ibv_context *context;
	unsigned int attempts_left;
};

static struct listener *listeners;
static size_t count;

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

static void hang_up(struct listener *listener)
{
	if (listener->context) {
		loop_unwatch(listener->context->async_fd);
		verbs.close_device(listener->context);
	}
	listener->context = NULL;
}

static void try_to_listen(struct listener *listener, const struct device *device)
{
	const char *reason;

	listener->attempts_left--;
	listener->context = lets_go_of_users(device) ? verbs_open(device, &reason) : NULL;
	if (!listener->context)
		return;
	loop_watch(listener->context->async_fd);
	if (fcntl(listener->context->async_fd, F_SETFL, O_NONBLOCK))
		hang_up(listener);
}

static struct listener *find(uint32_t device_index)
{
	for (size_t i = 0; i < count; i++)
		if (listeners[i].device_index == device_index)
			return &listeners[i];
	return NULL;
}

void async_follow(const struct devices *devices)
{
	const struct device *device;

	for (size_t i = count; i--;) {
		if (!devices_find_index(devices, listeners[i].device_index)) {
			hang_up(&listeners[i]);
			listeners[i] = listeners[--count];
		}
	}
	for_each_device(device, devices) {
		struct listener *listener = find(device->index);

		if (!listener) {
			listeners = resize_array(listeners, count + 1, sizeof(*listeners));
			listener = &listeners[count++];
			*listener = (struct listener){ device->index, NULL, OPEN_ATTEMPTS };
		}
		if (!listener->context && listener->attempts_left)
			try_to_listen(listener, device);
	}
	verbs_forget();
}

void async_close(void)
{
	while (count)
		hang_up(&listeners[--count]);
	free(listeners);
	listeners = NULL;
}

bool async_serves(uint32_t device_index)
{
	const struct listener *listener = find(device_index);

	return listener && listener->context;
}

static void read_events(struct listener *listener,
			void (*take)(uint32_t device_index, uint32_t port, enum port_news news))
{
	struct ibv_async_event event;

	errno = 0;
	while (!verbs.get_async_event(listener->context, &event)) {
		verbs.ack_async_event(&event);
		if (event.event_type == IBV_EVENT_PORT_ACTIVE)
			take(listener->device_index, event.element.port_num, PORT_WENT_UP);
		else if (event.event_type == IBV_EVENT_PORT_ERR)
			take(listener->device_index, event.element.port_num, PORT_WENT_DOWN);
		else
			take(listener->device_index, 0, PORT_CHANGED);
	}
	/* The kernel has taken the device away. */
	if (errno != EAGAIN && errno != EINTR) {
		hang_up(listener);
		take(listener->device_index, 0, PORT_CHANGED);
	}
}

void async_read(void (*take)(uint32_t device_index, uint32_t port, enum port_news news))
{
	for (size_t i = 0; i < count; i++)
		if (listeners[i].context)
			read_events(&listeners[i], take);
}
