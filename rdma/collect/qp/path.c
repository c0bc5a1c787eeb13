// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "base/bytes.h"
#include "collect/qp/path.h"
#include "kernel/gids.h"
#include "kernel/netdev.h"
#include "kernel/route.h"
#include "kernel/schema.h"

static const struct port *port_now(struct watched_device *watched, const struct tracked_qp *qp,
				   const struct device *device, uint32_t number)
{
	return port_cache_get(&watched->watch->base.stream->ports, qp->owner->caller.netns, device,
			      number, watched->watch->poll_ns);
}

static bool has_address(const struct port *port, const struct mad_address *address)
{
	if (address->has_lid)
		return port && attrs_uint(&port->reply.attrs, ATTR(LID)) == address->lid;
	for (size_t i = 0; port && i < port->gid_count; i++)
		if (!memcmp(port->gids[i].gid.raw, address->gid, GID_SIZE))
			return true;
	return false;
}

static void find_local_peer(struct path_facts *facts, struct watched_device *watched,
			    struct kernel *kernel, const struct tracked_qp *qp,
			    const char *protocol)
{
	const struct mad_address peer = path_peer(&qp->path.peer);

	for_each_device(device, kernel) {
		for (uint32_t number = 1;
		     number <= device->port_count && !strcmp(device->protocol, protocol);
		     number++) {
			if (!facts->is_local &&
			    has_address(port_now(watched, qp, device, number), &peer)) {
				facts->is_local = true;
				facts->peer_device = device->index;
				snprintf(facts->peer_name, sizeof(facts->peer_name), "%s",
					 device->name);
			}
		}
	}
}

static void find_answering_netdev(struct path_facts *facts, const struct ibv_gid_entry *own,
				  const uint8_t *peer)
{
	struct route route = { .netdev_index = own->ndev_ifindex };
	struct if_nameindex *all;

	memcpy(route.next_hop, peer, sizeof(route.next_hop));
	if (route_has_neighbour(&route) <= 0 || netdev_has_mac(facts->peer_name, route.next_mac))
		return;
	all = if_nameindex();
	for (const struct if_nameindex *each = all; each && each->if_index; each++)
		if (netdev_has_mac(each->if_name, route.next_mac))
			snprintf(facts->answering_netdev, IF_NAMESIZE, "%s", each->if_name);
	if (all)
		if_freenameindex(all);
}

void path_facts_read(struct path_facts *facts, struct watched_device *watched,
		     struct kernel *kernel, const struct tracked_qp *qp)
{
	const struct device *device = kernel ? devices_find_index(kernel, watched->link.index) :
					       NULL;
	uint64_t key =
		hash_mix(hash_mix(hash_mix(qp->port, qp->path.gid_index << 1 | qp->has_path),
				  qp->path.peer.lid),
			 hash_mix(get_be(qp->path.peer.gid, 8), get_be(qp->path.peer.gid + 8, 8)));
	const struct ibv_gid_entry *own;
	struct route to_peer;

	if (facts->port && facts->key == key)
		return;
	*facts = (struct path_facts){ key, .port = device && qp->port ?
							   port_now(watched, qp, device, qp->port) :
							   NULL };
	if (!device || !facts->port || !qp->has_path)
		return;
	facts->port_mtu = facts->port->mtu;
	own = port_gid(facts->port, qp->path.gid_index);
	if (!strcmp(device->protocol, "ib")) {
		find_local_peer(facts, watched, kernel, qp, device->protocol);
	} else if (own && if_indextoname(own->ndev_ifindex, facts->netdev)) {
		facts->port_mtu = netdev_roce_mtu(port_netdev(facts->port) ?: facts->netdev);
		if (!route_to_own_address(&to_peer, qp->path.peer.gid))
			return;
		find_local_peer(facts, watched, kernel, qp, device->protocol);
		snprintf(facts->peer_name, sizeof(facts->peer_name), "%s", to_peer.netdev);
		find_answering_netdev(facts, own, qp->path.peer.gid);
	}
}
