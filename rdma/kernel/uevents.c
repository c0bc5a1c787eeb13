// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/if.h>
#include <linux/rtnetlink.h>

#include "kernel/uevents.h"
#include "netlink/attrs.h"

#define UEVENT_GROUP_KERNEL 1

static int subscribe(struct netlink *netlink, struct loop *loop, int protocol, unsigned int group)
{
	int err;

	if (netlink->socket)
		return 0;
	err = netlink_subscribe(netlink, protocol, group);
	if (!err)
		loop_watch(loop, netlink_fd(netlink));
	return err;
}

static void unsubscribe(struct netlink *netlink, struct loop *loop)
{
	if (netlink->socket)
		loop_unwatch(loop, netlink_fd(netlink));
	netlink_close(netlink);
}

int uevents_open(struct uevents *uevents, struct loop *loop, bool with_netdevs)
{
	int err = with_netdevs ? subscribe(&uevents->netdevs, loop, NETLINK_ROUTE, RTNLGRP_LINK) :
				 0;

	return subscribe(&uevents->devices, loop, NETLINK_KOBJECT_UEVENT, UEVENT_GROUP_KERNEL) ?:
												 err;
}

void uevents_close(struct uevents *uevents, struct loop *loop)
{
	unsubscribe(&uevents->devices, loop);
	unsubscribe(&uevents->netdevs, loop);
}

/* A uevent is a run of KEY=VALUE strings. For a path this gives the last part; "" if absent. */
static const char *uevent_value(const char *text, size_t length, const char *key)
{
	for (const char *at = text; at < text + length; at += strlen(at) + 1)
		if (!strncmp(at, key, strlen(key)) && at[strlen(key)] == '=')
			return (strrchr(at, '/') ?: at + strlen(key)) + 1;
	return "";
}

static int receive_uevent(struct uevents *uevents)
{
	static const struct {
		const char *subsystem, *action;
		unsigned int type;
	} wanted[] = {
		{ "infiniband", "add", UEVENT_DEVICE_ADDED },
		{ "infiniband", "remove", UEVENT_DEVICE_REMOVED },
		{ "infiniband", "move", UEVENT_DEVICE_RENAMED },
		{ "module", "add", UEVENT_MODULE },
	};
	char *text = uevents->devices.buffer;
	ssize_t length = mnl_socket_recvfrom(uevents->devices.socket, text, NETLINK_READ_SIZE - 1);

	if (length < 0)
		return -errno;
	text[length] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		if (!strcmp(uevent_value(text, length, "SUBSYSTEM"), wanted[i].subsystem) &&
		    !strcmp(uevent_value(text, length, "ACTION"), wanted[i].action))
			uevents->take(
				&(struct uevent){
					.type = wanted[i].type,
					.name = uevent_value(text, length, "DEVPATH"),
					.old_name = uevent_value(text, length, "DEVPATH_OLD") },
				uevents->context);
	return 0;
}

static int parse_link(const struct nlmsghdr *message, void *context)
{
	struct uevents *uevents = context;
	const struct ifinfomsg *link = mnl_nlmsg_get_payload(message);
	struct uevent uevent = { UEVENT_NETDEV, .name = attr_string(attr_find(
							message, sizeof(*link), IFLA_IFNAME)) };

	/* A bridge speaks of its ports in the same messages. */
	if (mnl_nlmsg_get_payload_len(message) < sizeof(*link) || link->ifi_family != AF_UNSPEC)
		return 0;
	uevent.netdev_index = link->ifi_index;
	uevent.is_up = message->nlmsg_type == RTM_NEWLINK && link->ifi_flags & IFF_LOWER_UP;
	uevents->take(&uevent, uevents->context);
	return 0;
}

static int receive_netdev(struct uevents *uevents)
{
	return netlink_receive(&uevents->netdevs, parse_link, uevents);
}

/* The kernel reports an overflow ahead of the messages that it had queued before it. */
static bool drain(struct uevents *uevents, const struct netlink *netlink,
		  int (*receive)(struct uevents *uevents))
{
	bool overflowed = false;

	for (int err = 0; netlink->socket && (!err || err == -ENOBUFS);) {
		err = receive(uevents);
		overflowed |= err == -ENOBUFS;
	}
	return overflowed;
}

void uevents_read(struct uevents *uevents)
{
	bool overflowed = drain(uevents, &uevents->devices, receive_uevent);

	if (drain(uevents, &uevents->netdevs, receive_netdev) || overflowed)
		uevents->take(&(struct uevent){ .type = UEVENT_OVERFLOW }, uevents->context);
}
