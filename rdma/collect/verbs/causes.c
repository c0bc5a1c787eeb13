// SPDX-License-Identifier: GPL-2.0-only
/* Why a verb failed. An errno only says which facts to look at. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "collect/verbs/call.h"
#include "kernel/devx.h"
#include "kernel/port.h"
#include "kernel/route.h"
#include "kernel/verbs.h"
#include "mad/address.h"
#include "sys/process.h"

#define CAUSE(...) (snprintf(text, CAUSE_SIZE, __VA_ARGS__), text)

typedef const char *explainer(const struct call *call, char text[CAUSE_SIZE]);

static const char *past_memlock_limit(const struct call *call, char text[CAUSE_SIZE])
{
	const struct verb_call *raw = call->raw;
	uint64_t page = getpagesize(), pinned = raw->pinned_pages * page;
	/* The size of a queue's buffer is the provider's secret, but it is a page at least. */
	uint64_t asked = is_registration(raw) ?
				 (raw->mr.address % page + raw->mr.length + page - 1) / page *
					 page :
				 page;

	if (raw->is_devx || raw->may_pin_any || raw->memlock_limit == RLIM_INFINITY ||
	    (raw->verb == VERB_REG_MR && raw->mr.access & IBV_ACCESS_ON_DEMAND) ||
	    (raw->error == EPERM ? raw->memlock_limit != 0 : pinned + asked <= raw->memlock_limit))
		return NULL;
	return CAUSE("The memlock limit of %" PRIu64 " KiB has no room for %s%" PRIu64
		     " KiB more, with %" PRIu64 " KiB pinned already; raise 'ulimit -l'.",
		     (uint64_t)raw->memlock_limit >> 10, is_registration(raw) ? "" : "even ",
		     asked >> 10, pinned >> 10);
}

static const char *bad_address(const struct call *call, char text[CAUSE_SIZE])
{
	static const char *const faults[] = {
		[MAPPING_ABSENT] = "is not mapped",
		[MAPPING_NO_ACCESS] = "is mapped without any access, as a GPU's memory is",
		[MAPPING_READ_ONLY] = "is mapped read-only, and write access was asked for",
	};
	const struct verb_call *raw = call->raw;
	bool writes = raw->mr.access & (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE |
					IBV_ACCESS_REMOTE_ATOMIC | IBV_ACCESS_MW_BIND);
	uint64_t address = raw->mr.address;
	enum mapping_fault fault = sees_every_process() ?
					   process_check_range(raw->pid, &address, raw->mr.length,
							       writes) :
					   MAPPING_UNKNOWN;

	/* The map may have changed since, so it counts only if the probe saw nothing else. */
	if (faults[fault] && (!raw->mr.has_unreadable || raw->mr.unreadable == address))
		return CAUSE("The address %#" PRIx64 " %s.", address, faults[fault]);
	if (raw->mr.has_unreadable && fault != MAPPING_IS_FINE)
		return CAUSE("The address %#" PRIx64
			     " is not mapped, or not with the access that was asked for.",
			     (uint64_t)raw->mr.unreadable);
	return NULL;
}

static const char *bad_access(const struct call *call, char text[CAUSE_SIZE] __maybe_unused)
{
	uint32_t access = call->raw->mr.access;

	return access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC) &&
			       !(access & IBV_ACCESS_LOCAL_WRITE) ?
		       "Remote write and atomic access need local write access too." :
		       NULL;
}

static const char *past_device_limit(const struct call *call, char text[CAUSE_SIZE])
{
	const struct verb_call *raw = call->raw;
	struct ibv_device_attr most = { 0 };
	bool is_known = !raw->is_devx && call->device && verbs_limits(call->device, &most);
	const struct {
		enum verb verb;
		uint32_t asked;
		const char *what;
		uint64_t limit;
	} sizes[] = {
		{ VERB_CREATE_CQ, raw->cq.entries, "cqe", most.max_cqe },
		{ VERB_CREATE_SRQ, raw->srq.max_wr, "max_wr", most.max_srq_wr },
		{ VERB_CREATE_SRQ, raw->srq.max_sge, "max_sge", most.max_srq_sge },
		{ VERB_CREATE_QP, raw->caps.max_send_wr, "max_send_wr", most.max_qp_wr },
		{ VERB_CREATE_QP, raw->caps.max_recv_wr, "max_recv_wr", most.max_qp_wr },
		{ VERB_CREATE_QP, raw->caps.max_send_sge, "max_send_sge", most.max_sge },
		{ VERB_CREATE_QP, raw->caps.max_recv_sge, "max_recv_sge", most.max_sge },
	};

	for (size_t i = 0; is_known && i < ARRAY_SIZE(sizes); i++)
		if (sizes[i].verb == raw->verb && sizes[i].asked > sizes[i].limit)
			return CAUSE("%s is %u, and the limit of %s is %" PRIu64 ".", sizes[i].what,
				     sizes[i].asked, call->device_name, sizes[i].limit);
	return NULL;
}

/* Any state may also go to RESET and, but for RESET itself on older kernels, to ERR. */
static const char *illegal_transition(const struct call *call, char text[CAUSE_SIZE])
{
	static const unsigned int legal[QP_STATES] = {
		[QP_RESET] = 1 << QP_INIT,
		[QP_INIT] = 1 << QP_INIT | 1 << QP_RTR,
		[QP_RTR] = 1 << QP_RTS,
		[QP_RTS] = 1 << QP_RTS | 1 << QP_SQD,
		[QP_SQD] = 1 << QP_RTS | 1 << QP_SQD,
		[QP_SQE] = 1 << QP_RTS,
	};
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);
	unsigned int from = call->raw->qp.state, to = modify.qp_state;

	if (!call->raw->qp.is_known || !(modify.attr_mask & IBV_QP_STATE) || from >= QP_STATES ||
	    to >= QP_ERR || to == QP_RESET || legal[from] >> to & 1)
		return NULL;
	return CAUSE("A QP cannot go from %s to %s; the order is RESET, INIT, RTR, RTS.",
		     name_of(qp_states, from), name_of(qp_states, to));
}

static const char *lacking_attributes(const struct call *call, char text[CAUSE_SIZE])
{
#define NEEDS(types, state, name)                                 \
	{                                                         \
		types, QP_##state, IBV_QP_##name, "IBV_QP_" #name \
	}
	enum {
		RC = 1 << QP_TYPE_RC,
		UC = 1 << QP_TYPE_UC,
		UD = 1 << QP_TYPE_UD
	};
	static const struct {
		unsigned int types, state, mask;
		const char *name;
	} needs[] = {
		NEEDS(RC | UC | UD, INIT, PKEY_INDEX),
		NEEDS(RC | UC | UD, INIT, PORT),
		NEEDS(RC | UC, INIT, ACCESS_FLAGS),
		NEEDS(UD, INIT, QKEY),
		NEEDS(RC | UC, RTR, AV),
		NEEDS(RC | UC, RTR, PATH_MTU),
		NEEDS(RC | UC, RTR, DEST_QPN),
		NEEDS(RC | UC, RTR, RQ_PSN),
		NEEDS(RC, RTR, MAX_DEST_RD_ATOMIC),
		NEEDS(RC, RTR, MIN_RNR_TIMER),
		NEEDS(RC | UC | UD, RTS, SQ_PSN),
		NEEDS(RC, RTS, TIMEOUT),
		NEEDS(RC, RTS, RETRY_CNT),
		NEEDS(RC, RTS, RNR_RETRY),
		NEEDS(RC, RTS, MAX_QP_RD_ATOMIC),
	};
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);
	const struct known_qp *qp = &call->raw->qp;
	struct word_list lacking = { 0 };

	if (call->raw->is_devx || !qp->is_known || qp->type > QP_TYPE_UD ||
	    !(modify.attr_mask & IBV_QP_STATE) || modify.qp_state != qp->state + 1)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		if (needs[i].types >> qp->type & 1 && needs[i].state == modify.qp_state &&
		    !(modify.attr_mask & needs[i].mask))
			word_list_add(&lacking, needs[i].name);
	return lacking.length ? CAUSE("The way to %s needs %.400s in the mask.",
				      name_of(qp_states, modify.qp_state), lacking.text) :
				NULL;
}

static const char *absent_port(const struct call *call, char text[CAUSE_SIZE])
{
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);
	unsigned int port = modify.attr_mask & IBV_QP_PORT ? modify.port_num :
			    modify.attr_mask & IBV_QP_AV   ? modify.dest.port_num :
							     1;

	if (!call->device || (port && port <= call->device->port_count))
		return NULL;
	return CAUSE("%s has no port %u; its ports are 1 to %u.", call->device_name, port,
		     call->device->port_count);
}

/* False unless the call sets a path, and its port's GIDs can be read. Call port_free() anyway. */
static bool read_path_port(const struct call *call, struct port *port)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);

	*port = (struct port){ 0 };
	return call->device && modify.attr_mask & IBV_QP_AV && modify.dest.is_global &&
	       !port_read(port, call->device, modify.dest.port_num, PORT_TYPED_GIDS, NULL) &&
	       !port->sysfs_error;
}

static const char *empty_gid(const struct call *call, char text[CAUSE_SIZE])
{
	const struct ib_uverbs_qp_dest path = modification_of(call->raw).dest;
	struct word_list valid = { 0 };
	struct port port;
	bool is_empty = read_path_port(call, &port) &&
			(path.sgid_index >= port.gid_count ||
			 !gid_is_used(&port.gids[path.sgid_index].gid));

	for (size_t i = 0; is_empty && i < port.gid_count; i++) {
		char entry[96], address[ADDRESS_TEXT_SIZE];

		snprintf(entry, sizeof(entry), "%zu (%s %s)", i,
			 name_of(gid_types, port.gids[i].gid_type) ?: "unknown",
			 gid_text(address, port.gids[i].gid.raw));
		if (gid_is_used(&port.gids[i].gid))
			word_list_add(&valid, entry);
	}
	port_free(&port);
	return is_empty ? CAUSE("GID index %u of %s/%u is empty; the valid ones are %.380s.",
				path.sgid_index, call->device_name, path.port_num,
				valid.length ? valid.text : "none") :
			  NULL;
}

static const char *no_global_route(const struct call *call, char text[CAUSE_SIZE] __maybe_unused)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);

	return call->device && !strcmp(call->device->protocol, "roce") &&
			       modify.attr_mask & IBV_QP_AV && !modify.dest.is_global ?
		       "A path on RoCE needs a GID, and is_global is not set." :
		       NULL;
}

static const char *empty_peer(const struct call *call, char text[CAUSE_SIZE] __maybe_unused)
{
	struct mad_address peer;
	union ibv_gid gid;

	if (!call_peer(call->raw, &peer) || !peer.has_gid)
		return NULL;
	memcpy(gid.raw, peer.gid, sizeof(gid.raw));
	return gid_is_used(&gid) ?
		       NULL :
		       "The peer's GID is empty; check the GID index that the peer has taken it from.";
}

static const char *out_of_reach(const struct call *call, const struct route_query *query,
				char text[CAUSE_SIZE])
{
	char peer_text[ADDRESS_TEXT_SIZE], hop_text[ADDRESS_TEXT_SIZE], netdev[IF_NAMESIZE];
	const char *name = gid_text(peer_text, query->destination);
	struct route route;
	int err;

	if (!call->is_in_our_netns)
		return NULL;
	err = route_find(&route, query);
	if (err == -ENETUNREACH && if_indextoname(query->netdev_index, netdev))
		return CAUSE("There is no route to %s on %s.", name, netdev);
	/* After any other error the kernel had one, as by an address that the ID was bound to. */
	if (err == -ENETUNREACH)
		return call->raw->error == ENETUNREACH || call->raw->error == EHOSTUNREACH ?
			       CAUSE("There is no route to %s.", name) :
			       NULL;
	if (!err && call->raw->error == ENODEV && !call->device)
		return CAUSE("The route to %s is on %s, which has no RDMA device.", name,
			     route.netdev);
	if (err || route.is_local || call->raw->error != ETIMEDOUT || route_has_neighbour(&route))
		return NULL;
	if (route.has_gateway)
		return CAUSE("The gateway %s, on the way to %s, gave no neighbour reply on %s.",
			     gid_text(hop_text, route.next_hop), name, route.netdev);
	return CAUSE("%s gave no neighbour reply on %s.", name, route.netdev);
}

static const char *unreachable_peer(const struct call *call, char text[CAUSE_SIZE])
{
	const struct ib_uverbs_qp_dest path = modification_of(call->raw).dest;
	struct route_query query = { 0 };
	struct port port;

	memcpy(query.destination, path.dgid, sizeof(path.dgid));
	if (read_path_port(call, &port) && path.sgid_index < port.gid_count) {
		memcpy(query.source, port.gids[path.sgid_index].gid.raw, sizeof(query.source));
		query.netdev_index = port.gids[path.sgid_index].ndev_ifindex;
	}
	port_free(&port);
	return query.netdev_index ? out_of_reach(call, &query, text) : NULL;
}

static const char *unresolved_address(const struct call *call, char text[CAUSE_SIZE])
{
	struct route_query query;

	return resolution_query(call->raw, &query) ? out_of_reach(call, &query, text) : NULL;
}

static const char *firmware_status(const struct call *call, char text[CAUSE_SIZE])
{
	const char *status = call->raw->is_devx ?
				     name_of(devx_statuses, call->raw->devx.reply[DEVX_STATUS]) :
				     NULL;

	return status ? CAUSE("Firmware refused the command because of %s.", status) : NULL;
}

const char *call_cause(const struct call *call, char text[CAUSE_SIZE])
{
	enum {
		QUEUES = 1 << VERB_CREATE_CQ | 1 << VERB_CREATE_SRQ | 1 << VERB_CREATE_QP,
		REGISTER = 1 << VERB_REG_MR | 1 << VERB_REG_UMEM,
		MODIFY = 1 << VERB_MODIFY_QP,
	};
	/* In the order in which the kernel tests them. */
	static const struct {
		unsigned int verbs;
		int errors[5];
		explainer *explain;
	} causes[] = {
		{ QUEUES, { EINVAL, ENOMEM }, past_device_limit },
		{ QUEUES | REGISTER, { ENOMEM, EPERM }, past_memlock_limit },
		{ REGISTER, { EFAULT }, bad_address },
		{ REGISTER, { EINVAL }, bad_access },
		{ MODIFY, { EINVAL }, absent_port },
		{ MODIFY, { EINVAL, ENODATA }, empty_gid },
		{ MODIFY, { EINVAL }, no_global_route },
		{ MODIFY, { EINVAL, ETIMEDOUT, ENETUNREACH, EHOSTUNREACH }, empty_peer },
		{ MODIFY, { ETIMEDOUT, ENETUNREACH, EHOSTUNREACH }, unreachable_peer },
		{ MODIFY, { EINVAL }, illegal_transition },
		{ MODIFY, { EINVAL }, lacking_attributes },
		{ MODIFY, { EREMOTEIO }, empty_gid },
		{ MODIFY, { EREMOTEIO }, illegal_transition },
		{ ~0U, { EREMOTEIO }, firmware_status },
		{ 1 << VERB_RESOLVE_ADDR,
		  { ETIMEDOUT, ENETUNREACH, EHOSTUNREACH, ENODEV },
		  unresolved_address },
	};
	const char *cause = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(causes); i++)
		for (const int *error = causes[i].errors; *error && !cause; error++)
			if (causes[i].verbs >> call->raw->verb & 1 && *error == call->raw->error)
				cause = causes[i].explain(call, text);
	return cause;
}
