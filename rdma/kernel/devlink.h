/* SPDX-License-Identifier: GPL-2.0-only */
/* What drivers tell devlink: fatal errors, and parameters. Functions return 0 or a negative errno. */
#ifndef KERNEL_DEVLINK_H
#define KERNEL_DEVLINK_H

#include "netlink/socket.h"

/* -ENOENT if this kernel has no devlink. */
int devlink_listen(struct netlink *socket);

/* Reads all that waits. -ENOBUFS if some was lost. */
int devlink_read(struct netlink *socket, void (*take_fatal)(const char *bus_name, void *context),
		 void *context);

/* Whether a PCI function has that boolean parameter, and it is false. */
bool devlink_is_switched_off(const char *address, const char *parameter);

#endif
