// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/neighbour.h>
#include <linux/rtnetlink.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "kernel/nldev.h"
#include "kernel/route.h"

#define HAS_ADDRESS (NUD_PERMANENT | NUD_NOARP | NUD_REACHABLE | NUD_PROBE | NUD_STALE | NUD_DELAY)

static void put_address(struct nlmsghdr *request, unsigned int attr, const uint8_t address[16])
{
	mnl_attr_put(request, attr, is_ipv4(address) ? 4 : 16,
		     address + (is_ipv4(address) ? 12 : 0));
}

/* Both kinds of request begin with the family. Returns the rest of that header. */
static void *begin_request(struct nlmsghdr *request, unsigned int type, size_t header_size,
			   unsigned int attr, const uint8_t address[16])
{
	uint8_t *family = mnl_nlmsg_put_extra_header(request, header_size);

	request->nlmsg_type = type;
	request->nlmsg_flags = NLM_F_REQUEST;
	*family = is_ipv4(address) ? AF_INET : AF_INET6;
	put_address(request, attr, address);
	return family;
}

static int take_route(const struct nlmsghdr *message, void *context)
{
	const struct rtmsg *header = mnl_nlmsg_get_payload(message);
	struct route *route = context;

	route->is_local = header->rtm_type == RTN_LOCAL;
	route->prefix_length = header->rtm_dst_len;
	attr_for_each(attr, header + 1, mnl_nlmsg_get_payload_len(message) - sizeof(*header)) {
		if (attr_type(attr) == RTA_OIF)
			route->netdev_index = attr_uint(attr);
		if (attr_type(attr) == RTA_GATEWAY &&
		    attr_length(attr) <= sizeof(route->next_hop)) {
			memcpy(route->next_hop + sizeof(route->next_hop) - attr_length(attr),
			       attr_data(attr), attr_length(attr));
			route->has_gateway = true;
		}
	}
	return 0;
}

bool route_has_source(const struct route_query *query)
{
	const uint8_t *source = query->source;

	return is_ipv4(source) == is_ipv4(query->destination) &&
	       (is_ipv4(source) ? get_be(source + 12, 4) :
				  get_be(source, 8) | get_be(source + 8, 8));
}

static int ask_for_route(struct route *route, const struct route_query *query, unsigned int flags)
{
	_Alignas(struct nlmsghdr) char buffer[128];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct rtmsg *header = begin_request(request, RTM_GETROUTE, sizeof(*header), RTA_DST,
					     query->destination);

	header->rtm_flags = flags;
	if (route_has_source(query))
		put_address(request, RTA_SRC, query->source);
	if (query->netdev_index)
		mnl_attr_put_u32(request, RTA_OIF, query->netdev_index);
	*route = (struct route){ 0 };
	memcpy(route->next_hop, query->destination, sizeof(route->next_hop));
	return netlink_ask(NETLINK_ROUTE, request, take_route, route);
}

int route_find(struct route *route, const struct route_query *query)
{
	/* Given an interface, IPv4 makes a route up; only the table's own entry shows that. */
	int err = ask_for_route(route, query, RTM_F_FIB_MATCH);
	uint8_t prefix_length = route->prefix_length;

	/* That entry may have several next hops, and this picks one. */
	if (!err && !route->netdev_index)
		err = ask_for_route(route, query, 0);
	route->prefix_length = prefix_length;
	if (!err && !if_indextoname(route->netdev_index, route->netdev))
		err = -errno;
	return err == -EHOSTUNREACH ? -ENETUNREACH : err;
}

bool route_to_own_address(struct route *route, const uint8_t address[16])
{
	struct route_query query = { 0 };

	memcpy(query.destination, address, sizeof(query.destination));
	return !route_find(route, &query) && route->is_local;
}

struct neighbour {
	unsigned int state;
	uint8_t *mac;
};

static int take_neighbour(const struct nlmsghdr *message, void *context)
{
	const struct ndmsg *header = mnl_nlmsg_get_payload(message);
	struct neighbour *neighbour = context;

	neighbour->state = header->ndm_state;
	attr_for_each(attr, header + 1, mnl_nlmsg_get_payload_len(message) - sizeof(*header))
		if (attr_type(attr) == NDA_LLADDR && attr_length(attr) == ETH_ALEN)
			memcpy(neighbour->mac, attr_data(attr), ETH_ALEN);
	return 0;
}

int route_has_neighbour(struct route *route)
{
	_Alignas(struct nlmsghdr) char buffer[128];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct ndmsg *header = begin_request(request, RTM_GETNEIGH, sizeof(*header), NDA_DST,
					     route->next_hop);
	struct neighbour neighbour = { .mac = route->next_mac };
	int err;

	header->ndm_ifindex = (int)route->netdev_index;
	err = netlink_ask(NETLINK_ROUTE, request, take_neighbour, &neighbour);
	route->is_next_hop_confirmed = neighbour.state & NUD_REACHABLE;
	return err && err != -ENOENT ? err : !!(neighbour.state & HAS_ADDRESS);
}

/* Each file has a line for each processor, which ends with that count. */
uint64_t neighbour_table_overflows(void)
{
	static const char *const paths[] = { "/proc/net/stat/arp_cache",
					     "/proc/net/stat/ndisc_cache" };
	uint64_t overflows = 0;
	char line[256];

	for_each_in(path, paths, ARRAY_SIZE(paths)) {
		FILE *file = fopen(*path, "re");

		while (file && fgets(line, sizeof(line), file))
			overflows += strtoull(strrchr(line, ' ') ?: "", NULL, 16);
		if (file)
			fclose(file);
	}
	return overflows;
}
