/* SPDX-License-Identifier: GPL-2.0-only */
/* What the network stack says of an interface in this namespace. Errors are negative errnos. */
#ifndef KERNEL_NETDEV_H
#define KERNEL_NETDEV_H

#include "base/util.h"

/* Returns its IFF_ flags. */
int netdev_flags(const char *netdev);

/* Also if it has been set down. IFF_RUNNING follows only a moment later. */
bool netdev_lacks_carrier(const char *netdev);

/* The largest path MTU of RoCE that fits its own; 0 if that is not known. */
unsigned int netdev_roce_mtu(const char *netdev);

bool netdev_has_mac(const char *netdev, const uint8_t *mac);

/* Whether it takes packets that come from another interface of this node. */
bool netdev_accepts_local(const char *netdev);

/* Returns 1 if it has an IP address that is not link-local. */
int netdev_has_address(const char *netdev);

struct ifaddrs;

/* Whether @gid is an address of that interface, or is made from its MAC address. */
bool netdev_has_gid(const struct ifaddrs *all, uint32_t index, const uint8_t gid[16]);

/* In megabits a second; 0 if the driver does not say. */
int netdev_speeds(const char *netdev, uint32_t *speed, uint32_t *best_speed);

/* Whether it stands for a port of the adapter's switch. */
bool netdev_is_representor(const char *netdev);

#endif
