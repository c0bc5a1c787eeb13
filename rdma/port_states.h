/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PORT_STATES_H
#define PORT_STATES_H

#include "names.h"
#include "nldev/schema.h"

extern const struct name port_states[], port_physical_states[];

/* Whether a reply about a port says that it carries traffic. */
bool port_is_up(const struct attrs *port);

#endif
