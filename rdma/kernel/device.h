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
	struct kernel *kernel;
	uint32_t index;
	uint32_t port_count;
	const char *name;
	const char *protocol; /* "" if the kernel does not say */
	struct nlmsghdr *message;
};

#define for_each_device(each, kernel) \
	for_each_in(each, (const struct device *)(kernel)->devices, (kernel)->device_count)

/* Reads the list, unless @kernel has it. */
int devices_read(struct kernel *kernel);

/*
 * Whether the list has the device of that name, up to date. If the list is that of an
 * earlier command, only this device is read again, and no other of it may be used.
 */
bool devices_confirm(struct kernel *kernel, const char *name, size_t length);

/* Call between samples and polls: devices are renamed, and pids are reused. */
void kernel_drop_caches(struct kernel *kernel);

/* The same, but the list stays for devices_confirm(). */
void kernel_end_command(struct kernel *kernel);

const struct device *devices_find(const struct kernel *kernel, const char *name, size_t length);
const struct device *devices_find_index(const struct kernel *kernel, uint32_t index);

/* Starts a request about a device and, unless @port is 0, one of its ports. */
struct nlmsghdr *device_request(const struct device *device, uint32_t port, unsigned int command);

/* A request that names a removed device fails with a mere EINVAL; this tells the two apart. */
bool device_is_gone(const struct device *device);

/* Whether it is gone or has another name, either of which moves its files in sysfs. */
bool device_has_changed(const struct device *device);

#endif
