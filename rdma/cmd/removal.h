/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CMD_REMOVAL_H
#define CMD_REMOVAL_H

#include "scope/scope.h"

/*
 * Sends a request that removes the target's device. While that takes long, says
 * on stderr what the kernel is waiting for. Returns 0 or a negative errno.
 */
int removal_run(const struct target *target, unsigned int command);

#endif
