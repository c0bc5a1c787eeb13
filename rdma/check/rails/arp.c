// SPDX-License-Identifier: GPL-2.0-only
/* Interfaces that share a subnet all hear each ARP request. This follows the kernel's arp_process(). */
#include "base/bytes.h"
#include "check/rails/rails.h"
#include "kernel/netdev.h"
#include "kernel/route.h"
#include "sys/textfile.h"

#define TEXT(ip) gid_text((char[ADDRESS_TEXT_SIZE]){ 0 }, ip)
#define ADD_A_RULE "give %s a routing table of its own, with 'ip rule add from %s'"

/* A VRF has its own local addresses and its own routes. */
static bool is_in_vrf(const char *netdev)
{
	char master[128];

	textfile_read(master, sizeof(master), SYSFS_NETDEV "master/uevent", netdev);
	return strstr(master, "DEVTYPE=vrf");
}

static bool shares_subnet(const struct checked_port *checked, const struct ip_address *own,
			  const struct ip_address *other)
{
	return is_ipv4(other->ip) && other->netdev_index != own->netdev_index &&
	       common_bits(own->ip, other->ip) >= MAX(own->prefix_length, other->prefix_length) &&
	       other->flags & IFF_UP && !(other->flags & (IFF_LOOPBACK | IFF_NOARP)) &&
	       !own->port_guid == !other->port_guid && !port_has_ip_address(checked->port, other) &&
	       !is_in_vrf(own->netdev) && !is_in_vrf(other->netdev);
}

/* By which interface a packet from that address goes to a neighbour; 0 if that is not known. */
static uint32_t way_back(const struct ip_address *own)
{
	uint32_t hosts = UINT32_MAX >> (own->prefix_length - 96);
	uint32_t subnet = get_be(own->ip + 12, 4) & ~hosts;
	struct route_query query = { 0 };
	struct route route;

	memcpy(query.source, own->ip, GID_SIZE);
	memcpy(query.destination, own->ip, GID_SIZE);
	for (uint32_t host = 1; host < MIN(hosts, 256); host++) {
		put_be(query.destination + 12, 4, subnet | host);
		if (!route_find(&route, &query) && !route.is_local)
			return route.netdev_index;
	}
	return 0;
}

/* The setting by which it drops a request whose way back is by another interface, or NULL. */
static const char *filter_of(const char *netdev)
{
	if (netdev_ipv4_setting(netdev, "rp_filter") == 1)
		return "rp_filter";
	return netdev_ipv4_setting(netdev, "arp_filter") ? "arp_filter" : NULL;
}

static bool answers_for_others(const struct ip_address *other, uint32_t back)
{
	uint64_t ignore = netdev_ipv4_setting(other->netdev, "arp_ignore");

	return ignore != 1 && ignore != 2 && ignore != 8 && other->flags & IFF_RUNNING &&
	       (!filter_of(other->netdev) || back == other->netdev_index);
}

/* Returns whether it has found fault. On InfiniBand only rdma_cm goes by ARP. */
static bool judge(struct checked_port *checked, const struct ip_address *own,
		  const struct ip_address *other, uint32_t back)
{
	enum level level = own->port_guid ? LEVEL_WARNING : LEVEL_FAIL;

	if (answers_for_others(other, back))
		cure(found(checked, level,
			   "%s shares a subnet with %s and answers ARP for its %s, so peers may send this port's packets there.",
			   other->netdev, own->netdev, TEXT(own->ip)),
		     "Set net.ipv4.conf.all.arp_ignore to 1 and arp_announce to 2.");
	else if (back == other->netdev_index && filter_of(own->netdev))
		cure(found(checked, level,
			   "%s shares a subnet with %s, by which replies are routed, so its %s of 1 drops the ARP requests for %s.",
			   own->netdev, other->netdev, filter_of(own->netdev), TEXT(own->ip)),
		     "Set rp_filter to 2 and arp_filter to 0, or " ADD_A_RULE ".", own->netdev,
		     TEXT(own->ip));
	else if (back == other->netdev_index &&
		 netdev_ipv4_setting(other->netdev, "arp_announce") != 2)
		cure(found(checked, LEVEL_WARNING,
			   "IP packets from %s leave by %s, whose ARP requests then teach peers the wrong MAC address for it.",
			   TEXT(own->ip), other->netdev),
		     "Set net.ipv4.conf.all.arp_announce to 2, or " ADD_A_RULE ".", own->netdev,
		     TEXT(own->ip));
	else
		return false;
	return true;
}

static void check_address(struct checked_port *checked, const struct ip_address *own)
{
	const struct ip_addresses *addresses = &checked->node->addresses;
	struct word_list sharers = { 0 };
	uint32_t back = 0;

	for_each_in(other, addresses->all, addresses->count) {
		if (!shares_subnet(checked, own, other))
			continue;
		back = back ?: way_back(own);
		if (judge(checked, own, other, back))
			return;
		word_list_add(&sharers, other->netdev);
	}
	if (sharers.length)
		found(checked, LEVEL_OK,
		      "%s shares a subnet with %.240s, and alone answers ARP for %s.", own->netdev,
		      sharers.text, TEXT(own->ip));
}

void rails_check_arp(struct checked_port *checked)
{
	const struct checked_node *node = checked->node;

	if (node->addresses_error)
		found(checked, LEVEL_UNCHECKED, "Cannot read the IP addresses: %s.",
		      strerror(-node->addresses_error));
	for_each_in(own, node->addresses.all, node->addresses.count)
		if (is_ipv4(own->ip) && own->prefix_length < 128 && own->flags & IFF_RUNNING &&
		    port_has_ip_address(checked->port, own))
			check_address(checked, own);
}
