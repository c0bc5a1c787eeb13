/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SYS_KERNEL_VERSION_H
#define SYS_KERNEL_VERSION_H

#include "base/util.h"

/* A last resort, for what the kernel cannot be asked: an older one may have it by a backport. */
bool kernel_is_at_least(unsigned int major, unsigned int minor);

#endif
