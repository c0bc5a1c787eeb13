/* SPDX-License-Identifier: GPL-2.0-only */
/* Asking the SA without privilege: rdma_cm resolves a route for whoever can open its node. */
#ifndef KERNEL_PATH_QUERY_H
#define KERNEL_PATH_QUERY_H

#include "kernel/ucma.h"

/*
 * For the path from a port's @gid to itself. Returns 0 if it was asked for, or a negative errno.
 * @outcome is then 0, -ETIMEDOUT, -EINVAL for a refusal, or why the kernel could not send it.
 */
int path_query(const uint8_t gid[GID_SIZE], uint16_t pkey, int *outcome);

#endif
