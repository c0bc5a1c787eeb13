// SPDX-License-Identifier: GPL-2.0-only
/* The ports that should reach a peer are those with the most specific route to it. */
#include <errno.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "check/facts.h"
#include "check/peer/paths.h"
#include "kernel/gids.h"
#include "kernel/netdev.h"

#define DEFAULT_PKEY 0x7fff

/* Beside the payload, a write with immediate data has UDP, BTH, RETH, that data and the ICRC. */
#define ROCE_HEADERS (8 + 12 + 16 + 4 + 4)

struct finding *about(const uint8_t peer[GID_SIZE], struct finding *finding)
{
	gid_text(finding->peer, peer);
	return finding;
}

static struct path *add_path(struct paths *paths, struct checked_port *checked,
			     const uint8_t from[GID_SIZE], const struct peer_address *peer)
{
	struct path *path = append(paths->all, paths->count);

	*path = (struct path){ .checked = checked };
	memcpy(path->sidr.from.gid, from, GID_SIZE);
	memcpy(path->sidr.to.gid, peer->ip, GID_SIZE);
	return path;
}

/* A GID has its subnet's prefix. A link-local address that is made from a MAC address is RoCE's. */
static bool add_by_gid(struct paths *paths, struct checked_node *node,
		       const struct peer_address *peer)
{
	size_t before = paths->count;

	if (*peer->zone || get_be(peer->ip + 11, 2) == 0xfffe)
		return false;
	for_each_working_port(checked, node)
	{
		const struct ibv_gid_entry *own = port_gid(checked->port, 0);
		struct path *path;

		if (!speaks(checked, "ib") || !own || common_bits(own->gid.raw, peer->ip) < 64)
			continue;
		path = add_path(paths, checked, own->gid.raw, peer);
		path->sidr.from.pkey = path->sidr.to.pkey =
			first_full_pkey(checked, &(size_t){ 0 }) ?: DEFAULT_PKEY;
	}
	return paths->count > before;
}

static bool fits(const struct ip_address *source, const struct peer_address *peer)
{
	return is_ipv4(source->ip) == is_ipv4(peer->ip) &&
	       gid_is_link_local(source->ip) == gid_is_link_local(peer->ip) &&
	       memcmp(source->ip, peer->ip, GID_SIZE) != 0 &&
	       (!*peer->zone || !strcmp(peer->zone, source->netdev));
}

/* The port's best address for the peer, or NULL. RDMA looks a route up by source and interface. */
static const struct ip_address *find_source(const struct checked_port *checked,
					    const struct peer_address *peer, struct route *best)
{
	const struct ip_addresses *addresses = &checked->node->addresses;
	const struct ip_address *source = NULL;

	for_each_in(each, addresses->all, addresses->count) {
		struct route_query query = { .netdev_index = each->netdev_index };
		struct route route;

		memcpy(query.destination, peer->ip, GID_SIZE);
		memcpy(query.source, each->ip, GID_SIZE);
		if (!fits(each, peer) || !port_has_ip_address(checked->port, each) ||
		    route_find(&route, &query) || route.is_local ||
		    route.netdev_index != each->netdev_index)
			continue;
		if (!source || route.prefix_length > best->prefix_length ||
		    (route.prefix_length == best->prefix_length &&
		     common_bits(each->ip, peer->ip) > common_bits(source->ip, peer->ip))) {
			source = each;
			*best = route;
		}
	}
	return source;
}

static void add_by_route(struct paths *paths, struct checked_port *checked,
			 const struct peer_address *peer, size_t first)
{
	struct route route;
	const struct ip_address *source = find_source(checked, peer, &route);
	unsigned int best = paths->count > first ? paths->all[first].route.prefix_length : 0;
	struct path *path;

	if (!source || route.prefix_length < best)
		return;
	paths->count = route.prefix_length > best ? first : paths->count;
	path = add_path(paths, checked, source->ip, peer);
	path->route = route;
	path->sidr.from.netdev_index = path->sidr.to.netdev_index = source->netdev_index;
	if (speaks(checked, "roce")) {
		path->sized.netdev_index = source->netdev_index;
		path->sized.size = (is_ipv4(peer->ip) ? 20 : 40) + ROCE_HEADERS +
				   MIN(mtu_of(checked), netdev_roce_mtu(source->netdev));
		memcpy(path->sized.from, source->ip, GID_SIZE);
		memcpy(path->sized.to, peer->ip, GID_SIZE);
	}
}

static bool is_on_a_port(const struct checked_node *node, uint32_t netdev_index)
{
	for_each_in(address, node->addresses.all, node->addresses.count)
		for_each_port_in_use(
			checked, node) if (address->netdev_index == netdev_index &&
					   port_has_ip_address(checked->port, address)) return true;
	return false;
}

static const struct ip_address *find_own(const struct checked_node *node, const uint8_t *ip)
{
	for_each_in(address, node->addresses.all, node->addresses.count)
		if (!memcmp(address->ip, ip, GID_SIZE))
			return address;
	return NULL;
}

static void say_why_none(struct checked_node *node, const struct peer_address *peer,
			 const struct route *elsewhere)
{
	struct checked_port *whole = &node->whole;
	struct finding *finding;

	for_each_working_port(checked, node)
	{
		if (speaks(checked, "iw")) {
			about(peer->ip,
			      found(whole, LEVEL_UNCHECKED,
				    "%s was not probed, since iWARP has no SIDR.", TEXT(peer->ip)));
			return;
		}
	}
	if (elsewhere)
		finding = found(whole, LEVEL_FAIL,
				"The route to %s is on %s, which has no working RDMA port.",
				TEXT(peer->ip), elsewhere->netdev);
	else
		finding = found(whole, LEVEL_FAIL, "There is no route to %s from any port%s.",
				TEXT(peer->ip),
				node->expected->link_count ? " that was named" : "");
	cure(about(peer->ip, finding),
	     "Give the address that the peer has on the RDMA network, or add a route.");
}

/* A job's list of nodes has this one too, and its rails ignore each other's ARP by default. */
void paths_choose(struct paths *paths, struct checked_node *node, const struct peer_address *peer)
{
	const struct ip_address *own = find_own(node, peer->ip);
	struct route_query query = { 0 };
	size_t first = paths->count;
	struct route usual;
	bool is_elsewhere;

	if (add_by_gid(paths, node, peer))
		return;
	for_each_working_port(checked,
			      node) if (!own ||
					(!port_has_ip_address(checked->port, own) &&
					 (!is_ipv4(peer->ip) || netdev_accepts_local(own->netdev))))
		add_by_route(paths, checked, peer, first);
	memcpy(query.destination, peer->ip, GID_SIZE);
	is_elsewhere = !node->expected->link_count && !own && !gid_is_link_local(peer->ip) &&
		       !route_find(&usual, &query) && !is_on_a_port(node, usual.netdev_index);
	/* A port's default route does not make a peer on the management network its own. */
	if (is_elsewhere && paths->count > first && !paths->all[first].route.prefix_length &&
	    usual.prefix_length)
		paths->count = first;
	if (paths->count > first)
		return;
	if (own)
		about(peer->ip, found(&node->whole, LEVEL_OK,
				      "%s is this node's own, and was not probed.", TEXT(peer->ip)))
			->is_news = true;
	else
		say_why_none(node, peer, is_elsewhere ? &usual : NULL);
}
