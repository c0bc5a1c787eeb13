// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/if.h>
#include <linux/rtnetlink.h>

#include "netlink/attrs.h"
#include "sys/loop.h"
#include "kernel/uevents.h"
#include "netlink/socket.h"

#define UEVENT_GROUP_KERNEL 1

static struct netlink uevents, routes;

static void subscribe(struct netlink *netlink, int protocol, unsigned int group)
{
	if (netlink_open(netlink, protocol))
		return;
	if (netlink_join(netlink, group) || netlink_listen(netlink))
		netlink_close(netlink);
	else
		loop_watch(netlink_fd(netlink));
}

static void unsubscribe(struct netlink *netlink)
{
	if (netlink->socket)
		loop_unwatch(netlink_fd(netlink));
	netlink_close(netlink);
}

void hints_open(void)
{
	subscribe(&uevents, NETLINK_KOBJECT_UEVENT, UEVENT_GROUP_KERNEL);
	subscribe(&routes, NETLINK_ROUTE, RTNLGRP_LINK);
}

void hints_close(void)
{
	unsubscribe(&uevents);
	unsubscribe(&routes);
}

/* A uevent is a run of KEY=VALUE strings. For a path this gives the last part; "" if absent. */
static const char *uevent_value(size_t length, const char *key)
{
	for (const char *at = uevents.buffer; at < uevents.buffer + length; at += strlen(at) + 1)
		if (!strncmp(at, key, strlen(key)) && at[strlen(key)] == '=')
			return (strrchr(at, '/') ?: at + strlen(key)) + 1;
	return "";
}

static void parse_uevent(size_t length, void (*take)(const struct hint *hint))
{
	static const struct {
		const char *subsystem, *action;
		unsigned int type;
	} wanted[] = {
		{ "infiniband", "add", HINT_DEVICE_ADDED },
		{ "infiniband", "remove", HINT_DEVICE_REMOVED },
		{ "infiniband", "move", HINT_DEVICE_RENAMED },
		{ "module", "add", HINT_MODULE },
	};

	uevents.buffer[length] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		if (!strcmp(uevent_value(length, "SUBSYSTEM"), wanted[i].subsystem) &&
		    !strcmp(uevent_value(length, "ACTION"), wanted[i].action))
			take(&(struct hint){ .type = wanted[i].type,
					     .name = uevent_value(length, "DEVPATH"),
					     .old_name = uevent_value(length, "DEVPATH_OLD") });
}

static int receive_uevent(void (*take)(const struct hint *hint))
{
	ssize_t length = mnl_socket_recvfrom(uevents.socket, uevents.buffer,
					     sizeof(uevents.buffer) - 1);

	if (length < 0)
		return -errno;
	parse_uevent(length, take);
	return 0;
}

static int parse_link(const struct nlmsghdr *message, void *context)
{
	void (*const *take)(const struct hint *hint) = context;
	const struct ifinfomsg *link = mnl_nlmsg_get_payload(message);
	size_t length = mnl_nlmsg_get_payload_len(message);
	struct hint hint = { .type = HINT_NETDEV, .name = "" };

	/* A bridge speaks of its ports in the same messages. */
	if (length < sizeof(*link) || link->ifi_family != AF_UNSPEC)
		return 0;
	hint.netdev_index = link->ifi_index;
	hint.is_up = message->nlmsg_type == RTM_NEWLINK && link->ifi_flags & IFF_LOWER_UP;
	attr_for_each(attr, link + 1, length - sizeof(*link))
		if (attr_type(attr) == IFLA_IFNAME && attr_is_valid(attr, ATTR_STRING))
			hint.name = attr_data(attr);
	(*take)(&hint);
	return 0;
}

static int receive_route(void (*take)(const struct hint *hint))
{
	return netlink_receive(&routes, parse_link, &take);
}

/* The kernel reports an overflow ahead of the messages that it had queued before it. */
static bool drain(const struct netlink *netlink, int (*receive)(void (*take)(const struct hint *)),
		  void (*take)(const struct hint *hint))
{
	bool overflowed = false;

	for (int err = 0; netlink->socket && (!err || err == -ENOBUFS);) {
		err = receive(take);
		overflowed |= err == -ENOBUFS;
	}
	return overflowed;
}

void hints_read(void (*take)(const struct hint *hint))
{
	bool overflowed = drain(&uevents, receive_uevent, take);

	if (drain(&routes, receive_route, take) || overflowed)
		take(&(struct hint){ .type = HINT_OVERFLOW });
}
