// SPDX-License-Identifier: GPL-2.0-only
#include "base/bytes.h"
#include "kernel/gids.h"

const struct ibv_gid_entry *port_gid(const struct port *port, size_t index)
{
	return index < port->gid_count && gid_is_used(&port->gids[index].gid) ? &port->gids[index] :
										NULL;
}

bool gid_is_link_local(const uint8_t gid[GID_SIZE])
{
	return gid[0] == 0xfe && (gid[1] & 0xc0) == 0x80;
}

enum gid_worth gid_worth(const struct ibv_gid_entry *entry)
{
	if (!entry || !gid_is_used(&entry->gid) || !entry->ndev_ifindex)
		return WORTH_NOTHING;
	if (gid_is_link_local(entry->gid.raw))
		return WORTH_LINK_LOCAL;
	if (entry->gid_type != IBV_GID_TYPE_ROCE_V2)
		return WORTH_ROCE_V1;
	return is_ipv4(entry->gid.raw) ? WORTH_IPV4 : WORTH_IPV6;
}

const struct ibv_gid_entry *port_best_gid(const struct port *port, enum gid_worth most)
{
	const struct ibv_gid_entry *best = NULL;

	for_each_in(entry, port->gids, port->gid_count)
		if (gid_worth(entry) > gid_worth(best) && gid_worth(entry) <= most)
			best = entry;
	return best;
}

const struct ibv_gid_entry *port_routable_gid(const struct port *port, size_t index)
{
	const struct ibv_gid_entry *best = port_best_gid(port, WORTH_IPV4);

	return gid_worth(port_gid(port, index)) == WORTH_LINK_LOCAL &&
			       gid_worth(best) >= WORTH_IPV6 ?
		       best :
		       NULL;
}
