/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef NLDEV_SCHEMA_H
#define NLDEV_SCHEMA_H

#include "attrs.h"
#include "uapi/rdma/nldev.h"

/* Tables name many attributes, and read better without the prefix. */
#define ATTR(name) RDMA_NLDEV_ATTR_##name

extern const struct attr_schema nldev_schema;

#endif
