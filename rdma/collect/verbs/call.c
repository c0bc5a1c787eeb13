// SPDX-License-Identifier: GPL-2.0-only
/* What a call asked for, whichever way it was made. */
#include <infiniband/verbs.h>

#include "collect/verbs/call.h"
#include "kernel/devx.h"
#include "mad/address.h"

/* Firmware takes other fields too if a mask names them, but these make the path. */
static uint32_t attributes_of(unsigned int opcode, const struct devx_context *context,
			      const struct known_qp *qp)
{
	bool has_peer = context->has_gid || context->lid;

	switch (opcode) {
	case DEVX_RST2INIT:
		return IBV_QP_PORT | IBV_QP_PKEY_INDEX;
	case DEVX_INIT2RTR:
		return IBV_QP_PATH_MTU | (has_peer ? IBV_QP_AV | IBV_QP_DEST_QPN : 0);
	case DEVX_RTR2RTS:
		return qp->subtype == DEVX_UD || qp->subtype == DEVX_UC ?
			       0 :
			       IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY;
	default:
		return 0;
	}
}

static struct ib_uverbs_modify_qp devx_modification(const struct verb_call *call)
{
	const struct devx_context context = devx_qp_context(call->devx.command);
	unsigned int opcode = devx_opcode(call->devx.command);
	struct ib_uverbs_modify_qp modify = {
		.attr_mask = IBV_QP_STATE | attributes_of(opcode, &context, &call->qp),
		.qp_state = devx_state_after(opcode),
		.port_num = context.port,
		.pkey_index = context.pkey_index,
		.path_mtu = context.mtu,
		.dest_qp_num = context.remote_qpn,
		.timeout = context.timeout,
		.retry_cnt = context.retry_cnt,
		.rnr_retry = context.rnr_retry,
		.dest = { .dlid = context.lid,
			  .is_global = context.has_gid,
			  .sgid_index = context.gid_index,
			  .traffic_class = context.tclass,
			  .sl = context.sl,
			  .port_num = context.port },
	};

	memcpy(modify.dest.dgid, context.gid, sizeof(context.gid));
	return modify;
}

static struct ib_uverbs_modify_qp path_of_handle(const struct ib_uverbs_ah_attr *handle)
{
	struct ib_uverbs_modify_qp modify = {
		.attr_mask = IBV_QP_AV,
		.dest = { .dlid = handle->dlid,
			  .is_global = handle->is_global,
			  .sgid_index = handle->grh.sgid_index,
			  .traffic_class = handle->grh.traffic_class,
			  .sl = handle->sl,
			  .port_num = handle->port_num },
	};

	memcpy(modify.dest.dgid, handle->grh.dgid, sizeof(modify.dest.dgid));
	return modify;
}

struct ib_uverbs_modify_qp modification_of(const struct verb_call *call)
{
	if (call->verb == VERB_CREATE_AH)
		return path_of_handle((const struct ib_uverbs_ah_attr *)call->ah);
	if (call->verb != VERB_MODIFY_QP)
		return (struct ib_uverbs_modify_qp){ 0 };
	return call->is_devx ? devx_modification(call) :
			       *(const struct ib_uverbs_modify_qp *)call->modify;
}

bool call_peer(const struct verb_call *call, struct mad_address *peer)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call);
	uint16_t port;

	if (is_of_cm(call))
		return address_of_socket(call->cm.destination, SOCKET_SIZE, peer, &port);
	*peer = (struct mad_address){ .lid = modify.dest.dlid,
				      .has_lid = !modify.dest.is_global,
				      .has_gid = !!modify.dest.is_global };
	memcpy(peer->gid, modify.dest.dgid, sizeof(peer->gid));
	return modify.attr_mask & IBV_QP_AV;
}

uint16_t call_source_port(const struct verb_call *call)
{
	struct mad_address source;
	uint16_t port;

	return is_of_cm(call) && address_of_socket(call->cm.source, SOCKET_SIZE, &source, &port) ?
		       port :
		       0;
}

/* A source address also binds the lookup to its interface. Without a peer, it is what is looked up. */
bool resolution_query(const struct verb_call *call, struct route_query *query)
{
	struct mad_address peer, source;
	uint16_t port;
	bool has_peer = call_peer(call, &peer);
	bool has_source = address_of_socket(call->cm.source, SOCKET_SIZE, &source, &port);
	struct route local;

	*query = (struct route_query){ 0 };
	memcpy(query->destination, has_peer ? peer.gid : source.gid, sizeof(peer.gid));
	if (has_source)
		memcpy(query->source, source.gid, sizeof(source.gid));
	if (route_has_source(query) && route_to_own_address(&local, source.gid))
		query->netdev_index = local.netdev_index;
	return has_peer || route_has_source(query);
}

const struct port *call_port(const struct call *call, const struct device *device, uint32_t number)
{
	return port_cache_get(&call->stream->ports, call->caller.netns, device, number,
			      call->raw->start_ns + call->raw->duration_ns);
}
