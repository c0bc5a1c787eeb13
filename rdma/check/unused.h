/* SPDX-License-Identifier: GPL-2.0-only */
/* The ports that no job here would use, and whose state is therefore no fault. */
#ifndef CHECK_UNUSED_H
#define CHECK_UNUSED_H

#include "check/check.h"

/* Unless that would leave none. Each gets the finding that says why. */
void set_unused_ports_aside(struct checked_node *node);

#endif
