/* SPDX-License-Identifier: GPL-2.0-only */
/* What the network stack says of an interface in this namespace. Errors are negative errnos. */
#ifndef KERNEL_NETDEV_H
#define KERNEL_NETDEV_H

#include <sys/socket.h>

#include "base/util.h"

#define SYSFS_NETDEV "/sys/class/net/%s/"

struct ifreq;

int netdev_ask(const char *netdev, unsigned long command, struct ifreq *request);

/* Returns its IFF_ flags. */
int netdev_flags(const char *netdev);

/* Also if it has been set down. IFF_RUNNING follows only a moment later. */
bool netdev_lacks_carrier(const char *netdev);

/* Its own, and the largest path MTU of RoCE that fits that; 0 if it is not known. */
unsigned int netdev_mtu(const char *netdev);
unsigned int netdev_roce_mtu(const char *netdev);

bool netdev_has_mac(const char *netdev, const uint8_t *mac);

/* The larger of its own and that of "all", as the kernel takes those for ARP and reverse paths. */
uint64_t netdev_ipv4_setting(const char *netdev, const char *name);

/* Whether it takes packets that come from another interface of this node. */
static inline bool netdev_accepts_local(const char *netdev)
{
	return netdev_ipv4_setting(netdev, "accept_local");
}

/* Returns 1 if it has an IP address that is not link-local. */
int netdev_has_address(const char *netdev);

/* IPv4 is mapped into IPv6. False if @socket is NULL, or of another family. */
bool ip_of_socket(uint8_t ip[16], const struct sockaddr *socket);
/* Returns its size. The interface matters to a link-local address. */
socklen_t socket_of_ip(struct sockaddr_storage *socket, const uint8_t ip[16], uint16_t port,
		       uint32_t netdev_index);

struct ifaddrs;

/* Whether @gid is an address of that interface, or is made from its MAC address. */
bool netdev_has_gid(const struct ifaddrs *all, uint32_t index, const uint8_t gid[16]);

/* Whether it stands for a port of the adapter's switch. */
bool netdev_is_representor(const char *netdev);

#endif
