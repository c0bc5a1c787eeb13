/* SPDX-License-Identifier: GPL-2.0-only */
/* Turning the kernel's refusal into one line. */
#ifndef SCOPE_FAILURE_H
#define SCOPE_FAILURE_H

#include "kernel/port.h"

/*
 * Says what could not be done and why, and returns -1. @cures, which may be
 * NULL, says what an errno means for this request and what to do about it.
 */
int nldev_fail(const struct kernel *kernel, int err, const struct name *cures, const char *action,
	       ...) __printf(4, 5);

/* Fails if sysfs was needed for the snapshot, and out of reach. */
int port_fail_if_partial(const struct port *port, const struct device *device, uint32_t number);

/* Tells of the devices whose removal waits, or of just the one with that @name. Returns how many. */
size_t tell_of_leaving_devices(struct kernel *kernel, const char *name, size_t length,
			       const char *prefix);

#endif
