// SPDX-License-Identifier: GPL-2.0-only
/* The cable: which adapter a path leads to, and the packets that a message makes. */
#include <string.h>

#include "transport.h"

#define PATH(qp, member) QPC(qp, primary_address_path.member)

enum {
	LRH_BYTES = 8,
	ETHERNET_BYTES = 14,
	IPV4_BYTES = 20,
	UDP_BYTES = 8,
	BTH_BYTES = 12,
	ICRC_BYTES = 4,
	LARGEST_MTU = 4096,
};

struct path path_of_qp(const struct object *qp)
{
	return (struct path){
		.lid = PATH(qp, rlid),
		.sl = PATH(qp, sl),
		.gid_index = PATH(qp, src_addr_index),
		.has_grh = PATH(qp, grh),
		.gid = PART(create_qp_in, qp->in, qpc.primary_address_path.rgid_rip),
		.mac = PATH(qp, rmac_47_32) << 32 | PATH(qp, rmac_31_0),
		.qpn = QPC(qp, remote_qpn),
	};
}

bool is_ipv4(const u8 *gid)
{
	return !get_be(gid, 8) && get_be(gid + 8, 4) == 0xffff;
}

static bool is_addressed(const struct adapter *adapter, const struct path *path)
{
	if (!adapter->model->ethernet)
		return path->lid == sma_lid(adapter);
	for (size_t i = 0; i < GIDS; i++) {
		const u8 *address = adapter->roce_addresses[i];

		if (!memcmp(address, path->gid, GID_BYTES) &&
		    path->mac == get_be(PART(roce_addr_layout, address, source_mac_47_32), 6))
			return true;
	}
	return false;
}

struct adapter *destination(struct adapter *from, const struct path *path)
{
	struct adapter *peer = other_adapter(from);

	if (is_addressed(from, path))
		return from;
	if (from->model->unplugged)
		return NULL;
	return is_addressed(peer, path) || (!from->model->ethernet && path->lid == PERMISSIVE_LID) ?
		       peer :
		       NULL;
}

static size_t header_bytes(const struct adapter *from, const struct path *path)
{
	const u8 *source = from->roce_addresses[path->gid_index % GIDS];
	size_t transport = BTH_BYTES + ICRC_BYTES;

	if (!from->model->ethernet)
		return LRH_BYTES + (path->has_grh ? GRH_BYTES : 0) + transport;
	if (!GET(roce_addr_layout, source, roce_version))
		return ETHERNET_BYTES + GRH_BYTES + transport;
	return ETHERNET_BYTES + (is_ipv4(path->gid) ? IPV4_BYTES : GRH_BYTES) + UDP_BYTES +
	       transport;
}

u32 count_packets(struct adapter *from, const struct object *qp, const struct path *path,
		  size_t extension, size_t size)
{
	size_t mtu = QPC(qp, st) == MLX5_QPC_ST_RC ? 128UL << QPC(qp, mtu) : LARGEST_MTU;
	struct traffic traffic = { MAX((size + mtu - 1) / mtu, 1), 0 };
	struct packet packet = { .sent = true, .qpn = qp->id, .ipv6 = !is_ipv4(path->gid) };
	struct adapter *to = destination(from, path);

	/* A payload is padded to whole words. */
	traffic.bytes = traffic.packets * header_bytes(from, path) + extension + (size + 3) / 4 * 4;
	steer(from, &packet, traffic);
	packet.sent = false;
	packet.qpn = path->qpn;
	if (to)
		steer(to, &packet, traffic);
	return traffic.packets;
}
