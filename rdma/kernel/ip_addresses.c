// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <ifaddrs.h>
#include <net/if_arp.h>
#include <netpacket/packet.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "kernel/ip_addresses.h"
#include "kernel/netdev.h"

/* Flags, a QP's number and the port's GID. */
#define IPOIB_ADDRESS_SIZE 20

static void take_interface(struct ip_address *address, const struct ifaddrs *all)
{
	for (const struct ifaddrs *each = all; each; each = each->ifa_next) {
		const struct sockaddr_ll *link = (const void *)each->ifa_addr;

		if (!link || link->sll_family != AF_PACKET ||
		    strcmp(each->ifa_name, address->netdev) != 0)
			continue;
		address->netdev_index = link->sll_ifindex;
		if (link->sll_hatype == ARPHRD_INFINIBAND && link->sll_halen == IPOIB_ADDRESS_SIZE)
			address->port_guid = get_be((const uint8_t *)link +
							    offsetof(struct sockaddr_ll, sll_addr) +
							    IPOIB_ADDRESS_SIZE - 8,
						    8);
	}
}

int ip_addresses_read(struct ip_addresses *addresses)
{
	struct ifaddrs *all;

	*addresses = (struct ip_addresses){ 0 };
	if (getifaddrs(&all))
		return -errno;
	for (const struct ifaddrs *each = all; each; each = each->ifa_next) {
		struct ip_address address = { .flags = each->ifa_flags };
		uint8_t mask[GID_SIZE], ones[GID_SIZE];

		if (!ip_of_socket(address.ip, each->ifa_addr) ||
		    !ip_of_socket(mask, each->ifa_netmask))
			continue;
		memset(ones, 0xff, sizeof(ones));
		if (is_ipv4(address.ip))
			memset(mask, 0xff, 12);
		address.prefix_length = common_bits(mask, ones);
		/* An address with a label is listed as "eth0:LABEL". */
		snprintf(address.netdev, IF_NAMESIZE, "%.*s", (int)strcspn(each->ifa_name, ":"),
			 each->ifa_name);
		take_interface(&address, all);
		*append(addresses->all, addresses->count) = address;
	}
	freeifaddrs(all);
	return 0;
}

bool port_has_ip_address(const struct port *port, const struct ip_address *address)
{
	for_each_in(entry, port->gids, port->gid_count)
		if (address->port_guid ? address->port_guid == get_be(entry->gid.raw + 8, 8) :
					 entry->ndev_ifindex == address->netdev_index &&
						 !memcmp(entry->gid.raw, address->ip, GID_SIZE))
			return true;
	return false;
}
