/* SPDX-License-Identifier: GPL-2.0-only */
/* The IP addresses of this network namespace, and the ports that they are on. */
#ifndef KERNEL_IP_ADDRESSES_H
#define KERNEL_IP_ADDRESSES_H

#include <net/if.h>

#include "kernel/port.h"

/* IPv4 is mapped into IPv6, and so is the length of its prefix. */
struct ip_address {
	uint8_t ip[GID_SIZE];
	unsigned int prefix_length;
	char netdev[IF_NAMESIZE];
	uint32_t netdev_index;
	unsigned int flags; /* the interface's IFF_ */
	uint64_t port_guid; /* on IPoIB, else 0 */
};

struct ip_addresses {
	struct ip_address *all;
	size_t count;
};

/* Returns 0 or a negative errno. The caller frees the array. */
int ip_addresses_read(struct ip_addresses *addresses);

/* The port must have been read with its GIDs' types. */
bool port_has_ip_address(const struct port *port, const struct ip_address *address);

#endif
