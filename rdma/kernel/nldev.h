/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Requests to the kernel, all on one socket. Those that talk to the kernel
 * return 0 or a negative errno, for nldev_fail() to explain.
 */
#ifndef KERNEL_NLDEV_H
#define KERNEL_NLDEV_H

#include "base/names.h"
#include "netlink/socket.h"
#include "kernel/schema.h"

/* Opens the shared socket unless it is open, or says why not and returns -1. */
int nldev_connect(void);

/* The same for a socket of the caller's own. */
int nldev_open(struct netlink *netlink);

/* Starts the next request, in a buffer that all requests share. */
struct nlmsghdr *nldev_request(unsigned int command);

/* A request of the caller's own making, on the shared socket. */
int nldev_talk(struct nlmsghdr *request, netlink_handler *handler, void *context);

int nldev_parse(struct attrs *attrs, const struct nlmsghdr *message);

/* @reply stays valid until the next request is sent. */
int nldev_get(struct nlmsghdr *request, struct attrs *reply);
int nldev_set(struct nlmsghdr *request);

/* @handler must not send requests. */
int nldev_dump(struct nlmsghdr *request, netlink_handler *handler, void *context);

/* The kernel's own words on the last request, or "". */
const char *nldev_reason(void);

/*
 * Says what could not be done and why, and returns -1. @cures, which may be
 * NULL, says what an errno means for this request and what to do about it.
 */
int nldev_fail(int err, const struct name *cures, const char *action, ...) __printf(3, 4);

#endif
