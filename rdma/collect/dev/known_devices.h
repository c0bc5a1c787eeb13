/* SPDX-License-Identifier: GPL-2.0-only */
/* The devices that are believed to exist, to tell what has changed without a notification. */
#ifndef COLLECT_DEV_KNOWN_DEVICES_H
#define COLLECT_DEV_KNOWN_DEVICES_H

#include <net/if.h>
#include <stdio.h>

#include "counters/read_errors.h"

/* As the kernel announces one. What it does not concern is 0 or "". Indexes start at 0, hence the flag. */
struct device_change {
	unsigned int type;
	bool has_device;
	uint32_t device_index;
	char device_name[DEVICE_NAME_SIZE];
	uint32_t port;
	uint32_t netdev_index;
	char netdev_name[IFNAMSIZ];
};

typedef void change_handler(const struct device_change *change, void *context);

/* From a notification, or from a reply about a device or port. */
struct device_change change_from_attrs(unsigned int type, const struct attrs *attrs);

/* Kept as the changes that would create it: one REGISTER and any NETDEV_ATTACH for each device. */
struct known_devices {
	struct device_change *entries;
	size_t count;
};

/*
 * Without @asks_ports, those of a device that @earlier has stay as they were.
 * A failure leaves nothing to free.
 */
int known_load(struct known_devices *known, struct kernel *kernel,
	       const struct known_devices *earlier, bool asks_ports,
	       struct read_errors *read_errors);
void known_free(struct known_devices *known);
void known_apply(struct known_devices *known, const struct device_change *change);

/* NULL if there is no such entry. */
const struct device_change *known_find_device(const struct known_devices *known,
					      uint32_t device_index);
const struct device_change *known_find_name(const struct known_devices *known,
					    const char *device_name);
const struct device_change *known_find_netdev(const struct known_devices *known,
					      uint32_t netdev_index);

/* Whether the name that @rename gives is the one that is known. */
bool known_has_name(const struct known_devices *known, const struct device_change *rename);

/* Makes the change that gives @entry that name, unless it has it. */
bool known_renaming(const struct device_change *entry, const char *name,
		    struct device_change *change);

/* Reports the changes that lead from @before to @after. */
void known_compare(const struct known_devices *before, const struct known_devices *after,
		   change_handler *report, void *context);

/* These report one device as if the kernel had announced it. */
void known_add(struct known_devices *known, const struct device *device,
	       struct read_errors *read_errors, change_handler *report, void *context);
void known_remove(struct known_devices *known, uint32_t device_index, change_handler *report,
		  void *context);

#endif
