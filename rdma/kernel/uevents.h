/* SPDX-License-Identifier: GPL-2.0-only */
/* What other parts of the kernel say that bears on RDMA devices: uevents and rtnetlink. */
#ifndef KERNEL_UEVENTS_H
#define KERNEL_UEVENTS_H

#include "base/util.h"

struct hint {
	enum {
		HINT_DEVICE_ADDED,
		HINT_DEVICE_REMOVED,
		HINT_DEVICE_RENAMED,
		HINT_NETDEV,
		HINT_MODULE,
		HINT_OVERFLOW,
	} type;
	const char *name, *old_name;
	uint32_t netdev_index;
	bool is_up;
};

/* Where a socket cannot be had, there are just no such hints. The loop watches them. */
void hints_open(void);
void hints_close(void);
void hints_read(void (*take)(const struct hint *hint));

#endif
