/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Devices whose removal waits. Netlink forgets a device when its removal begins,
 * and sysfs only when that ends.
 */
#ifndef KERNEL_LEAVING_H
#define KERNEL_LEAVING_H

#include "base/names.h"
#include "kernel/verbs.h"

/* Calls @visit for each, with the processes that hold a removed device open. */
void leaving_devices_each(struct kernel *kernel,
			  void (*visit)(const char *name, const struct word_list *holders,
					void *context),
			  void *context);

/* Adds "pid N (NAME)" for each process that has the node open or mapped. */
void holders_of_node(const struct verbs_node *node, struct word_list *holders);

#endif
