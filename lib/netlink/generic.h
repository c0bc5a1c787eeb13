/* SPDX-License-Identifier: GPL-2.0-only */
/* Generic netlink, whose families go by name. */
#ifndef NETLINK_GENERIC_H
#define NETLINK_GENERIC_H

#include <linux/genetlink.h>

#include "netlink/socket.h"

struct generic_family {
	uint16_t id;
	unsigned int group; /* its first, or 0 */
};

/* Returns 0 or a negative errno, which is -ENOENT if the kernel has no such family. */
int generic_family_find(struct generic_family *family, const char *name);

#define GENERIC_REQUEST_SIZE 256

/* Begins a request in @buffer, which is zeroed and aligned. */
struct nlmsghdr *generic_request(char buffer[GENERIC_REQUEST_SIZE], uint16_t family,
				 uint8_t command);

#endif
