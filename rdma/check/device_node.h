/* SPDX-License-Identifier: GPL-2.0-only */
/* The nodes in /dev/infiniband, as a job would find them. */
#ifndef CHECK_DEVICE_NODE_H
#define CHECK_DEVICE_NODE_H

#include <sys/types.h>

#include "check/check.h"

/* Whether it has been left out of this container or cgroup. */
bool device_node_is_withheld(const char *name);

/* Whether it is that device, and opens. If not, it adds a finding of that level. */
bool device_node_opens(struct checked_port *checked, enum level level, const char *name,
		       dev_t number);

#endif
