/* SPDX-License-Identifier: GPL-2.0-only */
/* What only sysfs says about a port. Functions return a negative errno if they cannot read it. */
#ifndef KERNEL_SYSFS_H
#define KERNEL_SYSFS_H

#include "kernel/device.h"

#define SYSFS_DEVICE "/sys/class/infiniband/%s/"
#define SYSFS_PORT SYSFS_DEVICE "ports/%u/"
#define GID_SIZE 16

/* 0 unless the port's folder is out of reach though the device still has its name. */
int sysfs_check_port(const struct device *device, uint32_t port);

bool sysfs_has_hw_counters(const struct device *device, uint32_t port);

/* On InfiniBand an unused entry has the subnet's prefix, and no GUID. */
bool gid_is_assigned(const struct device *device, const uint8_t gid[GID_SIZE]);

/* Returns 0. An unused entry is all zeros, and -ENOENT is the table's end. */
int sysfs_gid(const struct device *device, uint32_t port, size_t index, uint8_t gid[GID_SIZE]);
int sysfs_pkey(const struct device *device, uint32_t port, size_t index, uint16_t *pkey);

struct port_rate {
	uint32_t megabits; /* of all lanes */
	uint32_t lanes;
	char speed[16];
};

int sysfs_rate(const struct device *device, uint32_t port, struct port_rate *rate);

#endif
