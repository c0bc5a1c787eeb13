/* SPDX-License-Identifier: GPL-2.0-only */
/* The processes that have a device open, and the devices whose removal waits for them. */
#ifndef KERNEL_HOLDERS_H
#define KERNEL_HOLDERS_H

#include "base/names.h"
#include "kernel/verbs.h"

/*
 * Netlink forgets a device when its removal begins, and sysfs only when that ends.
 * Calls @visit for each in between, with the processes that hold a removed device.
 */
void leaving_devices_each(struct kernel *kernel,
			  void (*visit)(const char *name, const struct word_list *holders,
					void *context),
			  void *context);

/* Adds "pid N (NAME)" for each process that has the node open or mapped. */
void holders_of_node(const struct verbs_node *node, struct word_list *holders);

bool process_holds_node(uint32_t pid, const struct verbs_node *node);

#endif
