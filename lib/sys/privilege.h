/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SYS_PRIVILEGE_H
#define SYS_PRIVILEGE_H

#include <linux/capability.h>

#include "base/util.h"

/* In the first user namespace, which is where the kernel asks for it. */
bool has_capability(unsigned int capability);

#endif
