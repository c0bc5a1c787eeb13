/* SPDX-License-Identifier: GPL-2.0-only */
/* In shared mode the kernel makes a copy of each device for every other network namespace. */
#ifndef KERNEL_COMPAT_DEVICES_H
#define KERNEL_COMPAT_DEVICES_H

#include "kernel/device.h"

/* Returns whether any exists, even of a namespace that is being removed, or a negative errno. */
int compat_devices_exist(struct kernel *kernel);

#endif
