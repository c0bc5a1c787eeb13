/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KERNEL_SCHEMA_H
#define KERNEL_SCHEMA_H

#include "netlink/attrs.h"
#include "uapi/rdma/nldev.h"

/* Tables name many attributes, and read better without the prefix. */
#define ATTR(name) RDMA_NLDEV_ATTR_##name

extern const struct attr_schema nldev_schema;

#endif
