/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KERNEL_PORT_H
#define KERNEL_PORT_H

#include "base/names.h"
#include "kernel/schema.h"

extern const struct name port_states[], port_physical_states[];

/* Whether a reply about a port says that it carries traffic. */
bool port_is_up(const struct attrs *port);

#endif
