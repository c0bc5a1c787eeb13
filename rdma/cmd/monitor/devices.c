// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/monitor/monitor.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "scope/failure.h"
#include "sys/kernel_version.h"
#include "sys/netns.h"

/* The kernel's word of a new device comes within this time of its uevent. */
#define ANNOUNCEMENT_NS (NS_PER_SECOND / 2)

static int subscribe(struct monitor *monitor)
{
	int err = netlink_subscribe(&monitor->devices.notifications, NETLINK_RDMA,
				    RDMA_NL_GROUP_NOTIFY);

	if (err)
		return nldev_fail(monitor->kernel, err, NULL, "subscribe to notifications");
	loop_watch(&monitor->loop, netlink_fd(&monitor->devices.notifications));
	monitor->devices.announces_renames = kernel_is_at_least(6, 13);
	return 0;
}

int device_events_open(struct monitor *monitor)
{
	struct attrs reply;
	int err;

	err = nldev_get(nldev_request(monitor->kernel, RDMA_NLDEV_CMD_SYS_GET), &reply);
	if (err)
		return nldev_fail(monitor->kernel, err, NULL, "read the system settings");
	/* In shared mode every device belongs to the first namespace. */
	if (attrs_uint(&reply, RDMA_NLDEV_SYS_ATTR_MONITOR_MODE) &&
	    (!attrs_uint(&reply, RDMA_NLDEV_SYS_ATTR_NETNS_MODE) || netns_is_first()) &&
	    subscribe(monitor))
		return -1;
	return known_load(&monitor->devices.known, monitor->kernel, &(struct known_devices){ 0 },
			  true, &monitor->read_errors);
}

void device_events_close(struct monitor *monitor)
{
	netlink_close(&monitor->devices.notifications);
	known_free(&monitor->devices.known);
	free(monitor->devices.arrivals);
	free(monitor->devices.removals);
}

static void report_and_apply(struct monitor *monitor, const struct event *event)
{
	monitor_take_device_event(event, monitor);
	known_apply(&monitor->devices.known, event);
}

static bool is_rename(const struct event *event)
{
	return event->type == RDMA_RENAME_EVENT || event->type == RDMA_NETDEV_RENAME_EVENT;
}

static void rename_if_new(struct monitor *monitor, const struct event *fact, const char *name)
{
	struct event event;

	if (fact && *name && known_renaming(fact, name, &event))
		report_and_apply(monitor, &event);
}

static int handle_notification(const struct nlmsghdr *message, void *context)
{
	struct monitor *monitor = context;
	struct attrs attrs;
	struct event event;

	if (nldev_parse(&attrs, message) || !attrs_get(&attrs, ATTR(EVENT_TYPE)))
		return 0;
	event = event_from_attrs(attrs_uint(&attrs, ATTR(EVENT_TYPE)), &attrs);
	if (event.type == RDMA_UNREGISTER_EVENT && monitor->uevents.devices.socket)
		*append(monitor->devices.removals, monitor->devices.removal_count) = event;

	if (monitor->devices.announces_renames) {
		report_and_apply(monitor, &event);
	} else if (is_rename(&event)) {
		/* A backport. This one may have been found out already. */
		monitor->devices.announces_renames = true;
		if (!known_has_name(&monitor->devices.known, &event))
			report_and_apply(monitor, &event);
	} else {
		/* Its rename may still be waiting on another socket. */
		if (event.type == RDMA_UNREGISTER_EVENT || event.type == RDMA_NETDEV_DETACH_EVENT)
			rename_if_new(
				monitor,
				known_find_device(&monitor->devices.known, event.device_index),
				event.device_name);
		report_and_apply(monitor, &event);
	}
	return 0;
}

/* The kernel reports an overflow ahead of the events that it had queued before it. */
int device_events_read(struct monitor *monitor)
{
	bool overflowed = false;
	unsigned int lost;
	int err;

	if (!monitor->devices.notifications.socket)
		return 0;
	do {
		err = netlink_receive(&monitor->devices.notifications, handle_notification,
				      monitor);
		overflowed |= err == -ENOBUFS;
	} while (!err || err == -ENOBUFS);

	if (err != -EAGAIN)
		return nldev_fail(monitor->kernel, err, NULL, "read notifications");
	if (!overflowed)
		return 0;
	lost = netlink_drops(&monitor->devices.notifications) - monitor->devices.drops_reported;
	monitor->devices.drops_reported += lost;
	notice("The monitor fell behind and lost %u events. Resynchronising: what follows is the net change.",
	       MAX(lost, 1));
	return device_events_poll(monitor, true);
}

static void report_brief_life(struct monitor *monitor, const char *name)
{
	struct event event = { .type = RDMA_REGISTER_EVENT };

	snprintf(event.device_name, sizeof(event.device_name), "%s", name);
	monitor_take_device_event(&event, monitor);
	event.type = RDMA_UNREGISTER_EVENT;
	monitor_take_device_event(&event, monitor);
}

/* A uevent has only the name, so the rest must be asked for while the device lasts. */
static int follow_unannounced(struct monitor *monitor, const struct uevent *uevent)
{
	if (uevent->type == UEVENT_DEVICE_RENAMED) {
		if (!strcmp(monitor->devices.unseen, uevent->old_name))
			snprintf(monitor->devices.unseen, sizeof(monitor->devices.unseen), "%s",
				 uevent->name);
	} else if (uevent->type == UEVENT_DEVICE_REMOVED &&
		   !strcmp(monitor->devices.unseen, uevent->name)) {
		report_brief_life(monitor, uevent->name);
		monitor->devices.unseen[0] = '\0';
	} else if (device_events_poll(monitor, true)) {
		return -1;
	} else if (uevent->type == UEVENT_DEVICE_ADDED) {
		snprintf(monitor->devices.unseen, sizeof(monitor->devices.unseen), "%s",
			 uevent->name);
	}
	if (known_find_name(&monitor->devices.known, monitor->devices.unseen))
		monitor->devices.unseen[0] = '\0';
	return 0;
}

/* The kernel announces a removal before its uevent, so any other such uevent is a move. */
static void follow_departure(struct monitor *monitor, const char *name)
{
	const struct event *device = known_find_name(&monitor->devices.known, name);
	struct event *removals = monitor->devices.removals;

	for (size_t i = 0; i < monitor->devices.removal_count; i++) {
		if (!strcmp(removals[i].device_name, name)) {
			removals[i] = removals[--monitor->devices.removal_count];
			return;
		}
	}
	if (device)
		known_remove(&monitor->devices.known, device->device_index,
			     monitor_take_device_event, monitor);
}

/* It announces a new device just after its uevent, so only waiting tells that from a move. */
static int follow_arrival(struct monitor *monitor, const char *name)
{
	if (known_find_name(&monitor->devices.known, name))
		return 0;
	kernel_drop_caches(monitor->kernel);
	if (devices_load(monitor->kernel))
		return -1;
	for_each_device(device, monitor->kernel)
		if (!known_find_device(&monitor->devices.known, device->index))
			*append(monitor->devices.arrivals, monitor->devices.arrival_count) =
				(struct arrival){ device->index,
						  clock_ns(CLOCK_MONOTONIC) + ANNOUNCEMENT_NS };
	return 0;
}

static int follow_move(struct monitor *monitor, const struct uevent *uevent)
{
	if (device_events_read(monitor))
		return -1;
	if (uevent->type == UEVENT_DEVICE_ADDED)
		return follow_arrival(monitor, uevent->name);
	follow_departure(monitor, uevent->name);
	return 0;
}

static int report_arrivals(struct monitor *monitor)
{
	struct arrival *arrivals = monitor->devices.arrivals;
	size_t waiting = 0;

	if (device_events_read(monitor) || devices_load(monitor->kernel))
		return -1;
	for (size_t i = 0; i < monitor->devices.arrival_count; i++) {
		const struct device *device = devices_find_index(monitor->kernel,
								 arrivals[i].device_index);

		if (!device || known_find_device(&monitor->devices.known, device->index))
			continue;
		if (clock_ns(CLOCK_MONOTONIC) < arrivals[i].due_ns)
			arrivals[waiting++] = arrivals[i];
		else
			known_add(&monitor->devices.known, device, &monitor->read_errors,
				  monitor_take_device_event, monitor);
	}
	monitor->devices.arrival_count = waiting;
	return 0;
}

int device_events_take_uevent(struct monitor *monitor, const struct uevent *uevent)
{
	if (monitor->devices.notifications.socket &&
	    (uevent->type == UEVENT_DEVICE_ADDED || uevent->type == UEVENT_DEVICE_REMOVED))
		return follow_move(monitor, uevent);
	if (monitor->devices.notifications.socket && uevent->type == UEVENT_OVERFLOW) {
		int result = device_events_read(monitor);

		monitor->devices.removal_count = 0;
		return result ?: device_events_poll(monitor, true);
	}
	if (monitor->devices.announces_renames || uevent->type == UEVENT_MODULE ||
	    uevent->type == UEVENT_OVERFLOW)
		return 0;
	if (uevent->type == UEVENT_NETDEV) {
		rename_if_new(monitor,
			      known_find_netdev(&monitor->devices.known, uevent->netdev_index),
			      uevent->name);
		return 0;
	}
	if (uevent->type == UEVENT_DEVICE_RENAMED &&
	    !known_find_name(&monitor->devices.known, uevent->name))
		rename_if_new(monitor, known_find_name(&monitor->devices.known, uevent->old_name),
			      uevent->name);
	return monitor->devices.notifications.socket ? 0 : follow_unannounced(monitor, uevent);
}

static void report_if_rename(const struct event *event, void *monitor)
{
	if (is_rename(event))
		report_and_apply(monitor, event);
}

int device_events_poll(struct monitor *monitor, bool everything)
{
	bool asks_ports = everything || monitor->asks_ports;
	struct known_devices now;

	if (!everything && monitor->devices.arrival_count && report_arrivals(monitor))
		return -1;
	everything |= !monitor->devices.notifications.socket;
	if (!everything && monitor->devices.announces_renames)
		return 0;
	if (known_load(&now, monitor->kernel, &monitor->devices.known, asks_ports,
		       &monitor->read_errors))
		return -1;
	known_compare(&monitor->devices.known, &now,
		      everything ? monitor_take_device_event : report_if_rename, monitor);
	known_free(everything ? &monitor->devices.known : &now);
	if (everything)
		monitor->devices.known = now;
	return 0;
}
