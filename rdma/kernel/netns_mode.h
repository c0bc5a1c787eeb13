/* SPDX-License-Identifier: GPL-2.0-only */
/* In shared mode the kernel makes a copy of each device for every other network namespace. */
#ifndef KERNEL_NETNS_MODE_H
#define KERNEL_NETNS_MODE_H

#include "kernel/device.h"

/* In place of an errno, for what can be read only from another network namespace. */
#define IN_OTHER_NAMESPACE (-EXDEV)

/* Returns whether namespaces share the devices, or a negative errno. */
int netns_mode_is_shared(struct kernel *kernel);
/* Returns whether any such copy exists, even of a namespace that is being removed, or a negative errno. */
int compat_devices_exist(struct kernel *kernel);

#endif
