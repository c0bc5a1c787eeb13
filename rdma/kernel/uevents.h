/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What other parts of the kernel say that bears on RDMA devices: uevents, and rtnetlink's
 * news of network interfaces in the same form.
 */
#ifndef KERNEL_UEVENTS_H
#define KERNEL_UEVENTS_H

#include "netlink/socket.h"
#include "sys/loop.h"

struct uevent {
	enum {
		UEVENT_DEVICE_ADDED,
		UEVENT_DEVICE_REMOVED,
		UEVENT_DEVICE_RENAMED,
		UEVENT_NETDEV,
		UEVENT_MODULE,
		UEVENT_OVERFLOW,
	} type;
	const char *name, *old_name;
	uint32_t netdev_index;
	bool is_up;
};

struct uevents {
	struct netlink devices, netdevs;
	void (*take)(const struct uevent *uevent, void *context);
	void *context;
};

/* Opens the sockets that it lacks, for the loop to watch. One that cannot be had gives no events. */
int uevents_open(struct uevents *uevents, struct loop *loop, bool with_netdevs);
void uevents_close(struct uevents *uevents, struct loop *loop);
void uevents_read(struct uevents *uevents);

#endif
