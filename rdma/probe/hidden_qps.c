// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "kernel/firmware.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "probe/hidden_qps.h"

#define ENTRY_ROOM 256

int hidden_qps_find(struct hidden_listing *listing, const struct device *device,
		    struct hidden_qps *found)
{
	int err = devx_scan(&listing->scanner, device, found);

	if (found->may_lack_some)
		word_list_add(&listing->lacks_qps, device->name);
	return err;
}

struct qp_path qp_path_of_context(const struct device *device, uint32_t qpn,
				  const struct devx_context *context)
{
	struct qp_path path = {
		.device_index = device->index,
		.qpn = qpn,
		.remote_qpn = context->remote_qpn,
		.pkey_index = context->pkey_index,
		.peer = { .lid = context->lid,
			  .has_lid = context->lid != 0,
			  .has_gid = context->has_gid },
		.mtu = context->mtu,
		.gid_index = context->gid_index,
		.tclass = context->tclass,
		.sl = context->sl,
		.timeout = context->timeout,
		.retry_cnt = context->retry_cnt,
		.rnr_retry = context->rnr_retry,
	};

	memcpy(path.peer.gid, context->gid, sizeof(path.peer.gid));
	return path;
}

static int query(const struct firmware *firmware, const struct device *device, struct hidden_qp *qp)
{
	bool is_verbs_dct = qp->context.subtype == VERBS_DCT;
	struct devx_context *context = &qp->context;
	int err = firmware_query(firmware, qp->user, qp->number,
				 is_verbs_dct || context->subtype == DEVX_DCT, context);

	qp->is_queried = !err;
	if (is_verbs_dct)
		context->subtype = VERBS_DCT;
	/* A bond has one port, and its QPs name the member that they prefer. */
	if (device->port_count == 1 && (err || context->state != QP_RESET))
		context->port = 1;
	else if (context->port > device->port_count)
		context->port = 0;
	return err;
}

void hidden_qps_query(struct hidden_listing *listing, const struct device *device,
		      struct hidden_qps *found)
{
	struct firmware firmware;
	int open_error, last_error;
	size_t kept = 0;

	if (!found->count)
		return;
	last_error = open_error = firmware_open(&firmware, device);
	for (struct hidden_qp *qp = found->qps; !open_error && qp < found->qps + found->count;
	     qp++) {
		int err = query(&firmware, device, qp);

		if (err == -ENOENT)
			continue;
		last_error = err ?: last_error;
		if (!err && listing->paths) {
			const struct qp_path path = qp_path_of_context(device, qp->number,
								       &qp->context);

			qp_paths_add(listing->paths, &path);
		}
		found->qps[kept++] = *qp;
	}
	firmware_close(&firmware);
	if (!open_error)
		found->count = kept;
	if (last_error) {
		listing->query_error = last_error;
		word_list_add(&listing->lacks_states, device->name);
	}
}

static void add_entry(const struct hidden_qp *qp, struct entries *entries)
{
	_Alignas(struct nlmsghdr) char room[ENTRY_ROOM] = { 0 };
	struct nlmsghdr *message = mnl_nlmsg_put_header(room);
	struct nlattr *entry = mnl_attr_nest_start(message, ATTR(RES_QP_ENTRY));
	const struct devx_context *context = &qp->context;

	if (context->port)
		mnl_attr_put_u32(message, ATTR(PORT_INDEX), context->port);
	mnl_attr_put_u32(message, ATTR(RES_LQPN), qp->number);
	mnl_attr_put_u8(message, ATTR(RES_TYPE), QP_TYPE_DRIVER);
	mnl_attr_put_strz(message, ATTR(RES_SUBTYPE), name_of(devx_subtypes, context->subtype));
	mnl_attr_put_u8(message, ATTR(RES_STATE),
			qp->is_queried ? context->state : QP_STATE_UNKNOWN);
	if (context->subtype == DEVX_RC || context->subtype == DEVX_UC) {
		mnl_attr_put_u32(message, ATTR(RES_RQPN), context->remote_qpn);
		mnl_attr_put_u32(message, ATTR(RES_RQ_PSN), context->receive_psn);
	}
	if (qp->is_queried)
		mnl_attr_put_u32(message, ATTR(RES_SQ_PSN), context->send_psn);
	mnl_attr_put_u32(message, ATTR(RES_CTXN), qp->context_id);
	if (qp->thread)
		mnl_attr_put_u32(message, ATTR(RES_PID), qp->thread);
	mnl_attr_nest_end(message, entry);
	entries_add(entries, entry, entry->nla_len);
}

void hidden_qps_add(const struct hidden_qps *found, struct entries *entries)
{
	for (size_t i = 0; i < found->count; i++)
		add_entry(&found->qps[i], entries);
}

void hidden_qps_end(struct hidden_listing *listing)
{
	if (listing->lacks_qps.length)
		notice("Note: DEVX QPs, which UCX and most MPI jobs use, and DCTs may be missing for %s. This kernel does not list them, and cannot be probed: %s.",
		       listing->lacks_qps.text, listing->scanner.reason);
	if (listing->lacks_states.length)
		notice("Note: the states and paths of DEVX QPs are not known for %s. Cannot query them through " FIRMWARE_FOLDER
		       ": %s.",
		       listing->lacks_states.text, strerror(-listing->query_error));
	devx_scanner_close(&listing->scanner);
}
