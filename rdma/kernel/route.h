/* SPDX-License-Identifier: GPL-2.0-only */
/* How the IP stack would reach an address. */
#ifndef KERNEL_ROUTE_H
#define KERNEL_ROUTE_H

#include <linux/if_ether.h>
#include <net/if.h>

#include "base/util.h"

/* Addresses are 16 bytes, with IPv4 mapped into IPv6. */
struct route {
	uint32_t netdev_index;
	char netdev[IF_NAMESIZE];
	uint8_t next_hop[16];
	uint8_t next_mac[ETH_ALEN]; /* once the neighbour has been asked for */
	bool is_next_hop_confirmed; /* likewise: it has answered in the last half minute */
	uint8_t prefix_length;
	bool has_gateway;
	bool is_local;
};

/* Rules may choose a table by the source or the interface. Either may be 0. */
struct route_query {
	uint8_t destination[16], source[16];
	uint32_t netdev_index;
};

/* Whether it has one of its destination's family. */
bool route_has_source(const struct route_query *query);

/* -ENETUNREACH if there is none. */
int route_find(struct route *route, const struct route_query *query);

/* Whether this node has it. The route then names its interface. */
bool route_to_own_address(struct route *route, const uint8_t address[16]);

/* Returns 1 if the next hop has a link-layer address, 0 if not, or a negative errno. */
int route_has_neighbour(struct route *route);

/* How often the kernel has had no room for a neighbour; 0 outside the first namespace. */
uint64_t neighbour_table_overflows(void);

#endif
