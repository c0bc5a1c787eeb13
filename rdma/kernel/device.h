/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's list of devices. */
#ifndef KERNEL_DEVICE_H
#define KERNEL_DEVICE_H

#include "kernel/nldev.h"

#define DEVICE_NAME_SIZE 64

/* Representors give a device thousands of ports. More than this is a malformed reply. */
#ifndef DEVICE_MAX_PORTS
#define DEVICE_MAX_PORTS 65535
#endif

struct device {
	uint32_t index;
	uint32_t port_count;
	const char *name;
	const char *protocol; /* "" if the kernel does not say */
	struct nlmsghdr *message;
};

struct devices {
	struct device *device;
	size_t count;
};

#define for_each_device(each, devices) \
	for (size_t i_ = 0; i_ < (devices)->count && ((each) = &(devices)->device[i_]); i_++)

/* Connects and reads the list if need be; NULL if that fails. */
const struct devices *devices_get(void);

/* Call between commands, so that a batch sees its own renames. */
void devices_forget(void);

const struct device *devices_find(const struct devices *devices, const char *name);
const struct device *devices_find_index(const struct devices *devices, uint32_t index);

/* Starts a request about a device and, unless @port is 0, one of its ports. */
struct nlmsghdr *device_request(const struct device *device, uint32_t port, unsigned int command);

/* A request that names a removed device fails with a mere EINVAL; this tells the two apart. */
bool device_is_gone(const struct device *device);

#endif
