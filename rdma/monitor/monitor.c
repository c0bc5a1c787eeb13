// SPDX-License-Identifier: GPL-2.0-only
/* rdma monitor: the kernel's notifications, as they come. */
#include <errno.h>

#include "diag.h"
#include "loop.h"
#include "monitor/state.h"
#include "objects.h"
#include "output.h"

struct monitor {
	struct netlink events;
	struct state known;
	unsigned int drops_reported;
};

static int help(struct args *args __maybe_unused)
{
	return print_usage("Usage: @ [ -j ] monitor\n");
}

static int check_kernel(void)
{
	struct attrs reply;
	int err;

	if (nldev_connect())
		return -1;
	err = nldev_get(nldev_request(RDMA_NLDEV_CMD_SYS_GET), &reply);
	if (err)
		return nldev_fail(err, NULL, "read the system settings");
	if (!attrs_uint(&reply, RDMA_NLDEV_SYS_ATTR_MONITOR_MODE))
		return fail(
			"RDMA monitoring is not supported by the kernel; it needs Linux 6.12 or "
			"later.");
	return 0;
}

static int handle_notification(const struct nlmsghdr *message, void *context)
{
	struct monitor *monitor = context;
	struct attrs attrs;
	struct event event;

	if (nldev_parse(&attrs, message) || !attrs_get(&attrs, ATTR(EVENT_TYPE)))
		return 0;
	event = event_from_attrs(attrs_uint(&attrs, ATTR(EVENT_TYPE)), &attrs);
	event_print(&event);
	state_apply(&monitor->known, &event);
	return 0;
}

static int resynchronise(struct monitor *monitor)
{
	unsigned int drops = netlink_drops(&monitor->events);
	struct state now;

	notice("The monitor fell behind and lost %u events. Resynchronising: what follows is the "
	       "net change.",
	       drops - monitor->drops_reported);
	monitor->drops_reported = drops;

	if (state_load(&now))
		return -1;
	state_compare(&monitor->known, &now, event_print);
	state_free(&monitor->known);
	monitor->known = now;
	return 0;
}

/* The kernel reports an overflow ahead of the events that it had queued before it. */
static int read_waiting(struct monitor *monitor)
{
	bool overflowed = false;
	int err;

	do {
		err = netlink_receive(&monitor->events, handle_notification, monitor);
		overflowed |= err == -ENOBUFS;
	} while (!err || err == -ENOBUFS);

	if (err != -EAGAIN)
		return nldev_fail(err, NULL, "read notifications");
	return overflowed ? resynchronise(monitor) : 0;
}

static int listen_forever(struct args *args __maybe_unused)
{
	struct monitor monitor = { 0 };
	int result;

	if (check_kernel() || nldev_open(&monitor.events))
		return -1;

	result = netlink_join(&monitor.events, RDMA_NL_GROUP_NOTIFY) ?:
			 netlink_listen(&monitor.events);
	if (result)
		result = nldev_fail(result, NULL, "subscribe to notifications");
	else
		result = state_load(&monitor.known);

	loop_begin();
	while (!result && !out_flush()) {
		bool goes_on = loop_wait(netlink_fd(&monitor.events));

		result = read_waiting(&monitor);
		if (!goes_on)
			break;
	}
	loop_end();

	state_free(&monitor.known);
	netlink_close(&monitor.events);
	return result;
}

int monitor_command(struct args *args)
{
	static const struct command commands[] = { { "help", help } };

	return args_dispatch(args, "monitor command", commands, listen_forever);
}
