/* SPDX-License-Identifier: GPL-2.0-only */
/* Turning the kernel's refusal into one line. */
#ifndef SCOPE_FAILURE_H
#define SCOPE_FAILURE_H

#include "kernel/port.h"
#include "scope/scope.h"

/*
 * Says what could not be done and why, and returns -1. @cures, which may be
 * NULL, says what an errno means for this request and what to do about it.
 */
int nldev_fail(const struct kernel *kernel, int err, const struct name *cures, const char *action,
	       ...) __printf(4, 5);

/*
 * The same with "@action DEV[/PORT]". If the device went away under a command
 * that did not name it, that is no failure, and the result is 0.
 */
int target_fail(const struct target *target, int err, const struct name *cures, const char *action);

/* Fails if sysfs was needed for the snapshot, and out of reach. */
int port_fail_if_partial(const struct port *port, const struct device *device, uint32_t number);

/* Tells of the devices whose removal waits, or with a scope's word of just that one. Returns how many. */
size_t tell_of_leaving_devices(const struct scope *scope, const char *prefix);

#endif
