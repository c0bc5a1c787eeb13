/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Requests to the kernel. Throughout this layer a function returns 0 or a negative
 * errno, and prints nothing.
 */
#ifndef KERNEL_NLDEV_H
#define KERNEL_NLDEV_H

#include "base/id_map.h"
#include "netlink/attrs.h"
#include "netlink/socket.h"

struct device;
struct ibv_device;

/* The socket, and what has been learned through it. Every command is given one. */
struct kernel {
	struct netlink socket;
	const char *netns; /* the name of the socket's namespace, unless that is the process's */
	bool cannot_connect;
	int owner_error;	 /* of a lookup that was to tell whose an object is */
	bool has_unnamed_owners; /* which a filter on comm could not test */
	unsigned int
		doubtful_dumps; /* which may lack objects, though none is known to be missing */
	/* The longest request picks counters out of a reply, so it is shorter than one. */
	_Alignas(struct nlmsghdr) char request[NETLINK_READ_SIZE];

	/* Kept until kernel_drop_caches(). */
	struct device *devices;
	size_t device_count;
	bool has_devices; /* and they are up to date */
	const struct device *confirmed_device;
	struct id_map process_names, jobs, owners;
	struct ibv_device **verbs_devices;
	void (*free_verbs_devices)(struct ibv_device **list);
};

/* Starts the next request. It lies in @kernel, and so knows its socket. */
struct nlmsghdr *nldev_request(struct kernel *kernel, unsigned int command);

/* Connects on first use. */
int nldev_talk(struct nlmsghdr *request, netlink_handler *handler, void *context);

int nldev_parse(struct attrs *attrs, const struct nlmsghdr *message);

/* @reply stays valid until the next request is sent. */
int nldev_get(struct nlmsghdr *request, struct attrs *reply);
int nldev_set(struct nlmsghdr *request);

/* @handler must not send requests. */
int nldev_dump(struct nlmsghdr *request, netlink_handler *handler, void *context);

/* A reply that lasts. Its message is the caller's to free, even after a failure. */
struct kept_reply {
	struct nlmsghdr *message;
	struct attrs attrs;
};

int nldev_get_kept(struct nlmsghdr *request, struct kept_reply *reply);

#endif
