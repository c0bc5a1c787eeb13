/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether an adapter encrypts what a network interface sends, RoCE included. */
#ifndef KERNEL_OFFLOAD_H
#define KERNEL_OFFLOAD_H

#include "base/util.h"

/*
 * Sets @protocol to "IPsec", "MACsec" or NULL. Returns 0 or a negative errno; asking about
 * IPsec takes CAP_NET_ADMIN.
 */
int offload_find(uint32_t netdev_index, const char **protocol);

#endif
