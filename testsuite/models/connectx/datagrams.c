// SPDX-License-Identifier: GPL-2.0-only
/* UD sends, and the MADs of QP 0 and QP 1. */
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include "transport.h"

/* struct mlx5_av, after the control segment */
enum {
	WQE_QKEY = 16,
	WQE_QPN = 25,
	WQE_SL = 28,
	WQE_DLID = 30,
	WQE_MAC = 36,
	WQE_GRH_FLAGS = 44,
	WQE_GID = 48,
	WQE_DATA = 64,
};

enum {
	MAD_CLASS = 1,
	MAD_METHOD = 3,
	CLASS_PERFORMANCE = 0x04,
	METHOD_GET = 0x01,
	METHOD_GET_RESPONSE = 0x81
};

/* The flags of a completion. RoCE has the kind of network header where InfiniBand has the SL. */
enum {
	HEADER_IPV6 = 1,
	HEADER_IPV4 = 2,
	HAS_GRH = 0x20,
};

enum {
	DETH_BYTES = 8,
	IPV4_AT = 20,
	LARGEST_DATAGRAM = 4096,
	MULTICAST_QPN = 0xffffff,
	NEXT_HEADER_IBA = 0x1b,
};

#define QKEY_OF_THE_QP BIT(31)

static struct path path_of_wqe(const u8 *wqe)
{
	return (struct path){
		.lid = get_be(wqe + WQE_DLID, 2),
		.sl = wqe[WQE_SL] & 0xf,
		.gid_index = get_be(wqe + WQE_GRH_FLAGS, 4) >> 20,
		.has_grh = wqe[WQE_GRH_FLAGS] & 0x40,
		.gid = wqe + WQE_GID,
		.mac = get_be(wqe + WQE_MAC, 6),
		.qpn = get_be(wqe + WQE_QPN, 3),
	};
}

/* Writes what a receiver finds in its first 40 bytes, and returns the completion's flags. */
static u8 write_network_header(const struct adapter *from, const struct path *path, u8 *grh)
{
	const u8 *source = from->roce_addresses[path->gid_index % GIDS];
	bool is_routable = GET(roce_addr_layout, source, roce_version);
	u8 *ip = grh + IPV4_AT;

	if (is_routable && is_ipv4(path->gid)) {
		memcpy(ip, (u8[]){ 0x45, [8] = 64, IPPROTO_UDP }, 10);
		memcpy(ip + 12, source + 12, 4);
		memcpy(ip + 16, path->gid + 12, 4);
		put_be(ip + 10, 2, ~internet_sum((struct bytes){ ip, GRH_BYTES - IPV4_AT }));
		return HAS_GRH | HEADER_IPV4;
	}
	memcpy(grh, (u8[]){ 0x60, [6] = is_routable ? IPPROTO_UDP : NEXT_HEADER_IBA, 64 }, 8);
	memcpy(grh + 24, path->gid, GID_BYTES);
	if (from->model->ethernet) {
		memcpy(grh + 8, source, GID_BYTES);
		return HAS_GRH | (is_routable ? HEADER_IPV6 : 0);
	}
	memcpy(grh + 8, path->gid, 8);
	put_be(grh + 16, 8, node_guid(from) + 1);
	return (path->has_grh ? HAS_GRH : 0) | path->sl;
}

struct datagram {
	struct adapter *from;
	const struct object *qp;
	const u8 *wqe;
	struct path path;
	u16 slid;
	struct bytes payload;
};

static void deliver(const struct datagram *datagram, struct adapter *to, u32 qpn)
{
	const struct object *qp = datagram->qp;
	bool is_smp = QPC(qp, st) == MLX5_QPC_ST_QP0, is_mad = QPC(qp, st) != MLX5_QPC_ST_UD;
	struct object *peer = object_find(to, KIND_QP,
					  is_smp || qpn == 1 ? to->special_qps[!is_smp] : qpn);
	u8 packet[GRH_BYTES + LARGEST_DATAGRAM] = {}, cqe[CQE_BYTES] = {};
	u64 qkey = get_be(datagram->wqe + WQE_QKEY, 4);

	if (!can_receive(peer) || QPC(peer, st) != QPC(qp, st) ||
	    (!is_mad && (qkey & QKEY_OF_THE_QP ? QPC(qp, q_key) : qkey) != QPC(peer, q_key)))
		return;
	memcpy(packet + GRH_BYTES, datagram->payload.data, datagram->payload.size);
	cqe[CQE_FLAGS] = is_smp ? 0 : write_network_header(datagram->from, &datagram->path, packet);
	put_be(cqe + CQE_SLID, 2, datagram->slid);
	put_be(cqe + CQE_SOURCE_QP, 3, is_mad ? !is_smp : qp->id);
	put_be(cqe + CQE_IMMEDIATE, 4,
	       is_mad ? DEFAULT_PKEY : get_be(datagram->wqe + WQE_IMMEDIATE, 4));
	receive_message(to, peer,
			datagram->wqe[WQE_OPCODE] == OPCODE_SEND ? CQE_RECEIVED :
								   CQE_RECEIVED_IMMEDIATE,
			(struct bytes){ packet, GRH_BYTES + datagram->payload.size }, cqe);
}

/* IPoIB finds its neighbours so. It wants no copy of what it has sent itself. */
static void deliver_to_group(const struct datagram *datagram)
{
	struct adapter *to = other_adapter(datagram->from);

	for (size_t i = 0; i < MEMBERSHIPS && !to->model->unplugged; i++)
		if (to->memberships[i].qpn &&
		    !memcmp(to->memberships[i].gid, datagram->path.gid, GID_BYTES))
			deliver(datagram, to, to->memberships[i].qpn);
}

enum status change_membership(struct adapter *adapter, struct command *command)
{
	struct membership named = { .qpn = GET(attach_to_mcg_in, command->in, qpn) }, none = {};
	bool attaches = command->opcode == OP(ATTACH_TO_MCG);

	if (!object_named(adapter, KIND_QP, named.qpn))
		return STATUS_BAD_RESOURCE;
	memcpy(named.gid, PART(attach_to_mcg_in, command->in, multicast_gid), GID_BYTES);
	for (size_t i = 0; i < MEMBERSHIPS; i++) {
		if (!memcmp(&adapter->memberships[i], attaches ? &none : &named, sizeof(named))) {
			adapter->memberships[i] = attaches ? named : none;
			return STATUS_OK;
		}
	}
	return attaches ? STATUS_LIMIT :
			  refuse(adapter, STATUS_BAD_RESOURCE,
				 "QP %u is not in the group that it leaves", named.qpn);
}

static void send_on(struct datagram *datagram)
{
	struct adapter *from = datagram->from, *to = destination(from, &datagram->path);
	u8 *data = datagram->payload.data;

	datagram->slid = datagram->path.lid == PERMISSIVE_LID ? PERMISSIVE_LID : sma_lid(from);
	if (QPC(datagram->qp, st) == MLX5_QPC_ST_UD) {
		count_packets(from, datagram->qp, &datagram->path, DETH_BYTES,
			      datagram->payload.size);
	} else if (to && !from->model->ethernet && datagram->payload.size > MAD_METHOD &&
		   data[MAD_CLASS] == CLASS_PERFORMANCE && data[MAD_METHOD] == METHOD_GET) {
		/* mlx5_ib leaves these to firmware; given one, it would reply with a blank header. */
		data[MAD_METHOD] = METHOD_GET_RESPONSE;
		datagram->slid = datagram->path.lid;
		to = from;
	}
	if (datagram->path.qpn == MULTICAST_QPN)
		deliver_to_group(datagram);
	else if (to)
		deliver(datagram, to, datagram->path.qpn);
}

enum outcome send_datagram(struct adapter *adapter, struct object *qp, struct bytes wqe)
{
	struct datagram datagram = { adapter, qp, wqe.data, .path = path_of_wqe(wqe.data) };
	enum outcome outcome;

	if (wqe.data[WQE_OPCODE] != OPCODE_SEND && wqe.data[WQE_OPCODE] != OPCODE_SEND_IMMEDIATE)
		return LOCAL_OPERATION_ERROR;
	outcome = gather(adapter, skip(wqe, WQE_DATA), &datagram.payload);
	if (datagram.payload.size > LARGEST_DATAGRAM)
		outcome = LOCAL_LENGTH_ERROR;
	if (!outcome)
		send_on(&datagram);
	free(datagram.payload.data);
	return outcome;
}
