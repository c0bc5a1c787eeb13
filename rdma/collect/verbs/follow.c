// SPDX-License-Identifier: GPL-2.0-only
#include <sys/wait.h>

#include "collect/verbs/follow.h"
#include "kernel/devx.h"

/* These come from kmalloc, which aligns each to the power of 2 that holds it. */
#define SMALLEST_RXE_QP 1024
#define LARGEST_RXE_QP 4096
#define SMALLEST_MLX5_DEVICE 4096
#define LARGEST_MLX5_DEVICE 65536

/* Gone QPs that a table without a watcher holds, so that a sweep pays. */
#define SWEEP_BATCH 256

static bool is_end(unsigned int state)
{
	return state == QP_ERR || state == QP_RESET;
}

static void take_path(struct tracked_qp *qp, const struct ib_uverbs_modify_qp *modify)
{
	const struct ib_uverbs_qp_dest *dest = &modify->dest;
	struct qp_path *path = &qp->path;
	uint32_t mask = modify->attr_mask;

	if (mask & IBV_QP_PORT)
		qp->port = modify->port_num;
	if (mask & IBV_QP_PKEY_INDEX)
		path->pkey_index = modify->pkey_index;
	if (mask & IBV_QP_PATH_MTU)
		path->mtu = modify->path_mtu;
	if (mask & IBV_QP_DEST_QPN)
		path->remote_qpn = modify->dest_qp_num;
	if (mask & IBV_QP_TIMEOUT) {
		path->timeout = modify->timeout;
		path->retry_cnt = modify->retry_cnt;
		path->rnr_retry = modify->rnr_retry;
	}
	if (mask & IBV_QP_AV) {
		path->peer = (struct mad_address){ .lid = dest->dlid,
						   .has_lid = dest->dlid != 0,
						   .has_gid = !!dest->is_global };
		memcpy(path->peer.gid, dest->dgid, sizeof(path->peer.gid));
		path->gid_index = dest->sgid_index;
		qp->has_path = true;
	}
}

/* NULL if there is no room. */
static struct tracked_qp *add_qp(struct qp_table *table, struct qp_owner *owner, uint32_t handle,
				 struct known_qp known, uint64_t address)
{
	struct tracked_qp *qp = qp_table_add(table, owner, owner->device_index, known.number);

	if (qp) {
		qp->type = known.type;
		qp->subtype = known.subtype;
		qp->state = known.state;
		qp->devx_user = owner->devx_user;
		qp->shows_waiting = address;
		qp_table_set_handle(qp, handle);
		qp_table_set_address(table, qp, address);
	}
	return qp;
}

static struct known_qp known_of(const struct tracked_qp *qp)
{
	return (struct known_qp){ qp->path.qpn, true, qp->type, qp->state, qp->subtype };
}

static void take_modification(struct qp_table *table, struct tracked_qp *qp,
			      const struct verb_call *call)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call);

	take_path(qp, &modify);
	if (call->is_devx && devx_opcode(call->devx.command) == DEVX_RST2INIT)
		qp->is_uncounted = !devx_qp_context(call->devx.command).counter_set;
	if (!(modify.attr_mask & IBV_QP_STATE))
		return;
	qp->state = modify.qp_state;
	qp->was_ready |= qp->state == QP_RTR || qp->state == QP_RTS;
	if (is_end(qp->state))
		qp_table_end(table, qp, call->start_ns);
	/* What it is used for next is another connection. */
	if (qp->state == QP_RESET) {
		qp_table_remove(table, qp, call->start_ns);
		add_qp(table, qp->owner, qp->handle, known_of(qp), qp->path.address);
	}
}

/* A QP that is older than the probes has a handle that tells nothing, but its process has done this. */
static void take_unknown_teardown(struct qp_table *table, const struct verb_call *call)
{
	struct qp_owner *owner = qp_table_find_process(table, call->pid);
	const struct ib_uverbs_modify_qp modify = modification_of(call);

	if (!owner || (call->verb == VERB_MODIFY_QP &&
		       !(modify.attr_mask & IBV_QP_STATE && is_end(modify.qp_state))))
		return;
	owner->teardown_ns = call->start_ns;
	table->has_news = true;
	if (modify.qp_state == QP_ERR)
		owner->moved_to_error++;
	else if (owner->moved_to_error && call->verb == VERB_DESTROY_QP)
		owner->moved_to_error--;
}

static struct qp_owner *open_context(struct stream *stream, struct call_devices *devices,
				     const struct verb_call *raw)
{
	struct call call = { raw, callers_find(&stream->callers, raw->pid),
			     .kernel = stream->scope.kernel, .stream = stream, .devices = devices };
	struct qp_owner *owner;

	if (call_find_device(&call))
		return NULL;
	owner = qp_table_open(&stream->qps, raw->file, &call.caller,
			      call.device ? call.device->index : NO_DEVICE, raw->start_ns);
	owner->devx_user = raw->devx_user;
	if (raw->verb == VERB_OPEN_DEVICE && raw->address && call.device)
		id_map_set(&stream->qps.adapters, raw->address,
			   (void *)(uintptr_t)(call.device->index + 1));
	return owner;
}

/* It is older than the probes, but a DEVX command has its number. A listing may know more. */
static struct tracked_qp *adopt_devx_qp(struct qp_table *table, struct qp_owner *owner,
					const struct verb_call *call)
{
	struct known_qp known = { devx_number(call->devx.command), true, QP_TYPE_DRIVER, QP_RESET,
				  DEVX_ANY };
	const struct tracked_qp *listed =
		id_map_get(&qp_table_list(table, owner->device_index)->by_number, known.number);
	struct tracked_qp *qp = add_qp(table, owner, call->handle, known, 0);

	if (qp && listed && !listed->has_handle) {
		*qp = *listed;
		qp->owner = owner;
		qp->is_gone = false;
		qp->ended_ns = 0;
		qp_table_set_handle(qp, call->handle);
	}
	return qp;
}

static void follow_qp(struct qp_table *table, struct qp_owner *owner, struct verb_call *call)
{
	struct tracked_qp *qp = owner ? id_map_get(&owner->by_handle, call->handle) : NULL;

	if (qp) {
		call->qp = known_of(qp);
		if (call->verb == VERB_DEVX_DESTROY)
			call->verb = VERB_DESTROY_QP;
	}
	if (call->error)
		return;
	if (!qp && owner && call->is_devx && call->verb == VERB_MODIFY_QP)
		qp = adopt_devx_qp(table, owner, call);
	if (!qp)
		take_unknown_teardown(table, call);
	else if (call->verb == VERB_MODIFY_QP)
		take_modification(table, qp, call);
	else
		qp_table_remove(table, qp, call->start_ns);
}

int follow_call(struct stream *stream, struct call_devices *devices, struct verb_call *call)
{
	struct qp_table *table = &stream->qps;
	struct qp_owner *owner = qp_table_find_file(table, call->file);
	bool names_number = call->verb == VERB_CREATE_QP ||
			    (call->verb == VERB_MODIFY_QP && call->is_devx);

	if (!call->error && (call->verb == VERB_OPEN_DEVICE || (!owner && names_number))) {
		owner = open_context(stream, devices, call);
		if (!owner)
			return -1;
	}
	if (call->verb == VERB_CREATE_QP && owner && !call->error) {
		call->qp.is_known = true;
		add_qp(table, owner, call->handle, call->qp, call->address);
	} else if (call->verb == VERB_MODIFY_QP || call->verb == VERB_DESTROY_QP ||
		   call->verb == VERB_DEVX_DESTROY) {
		follow_qp(table, owner, call);
	}
	if (owner) {
		call->follows_unused_qp = owner->follows_unused_qp;
		if (!call->error)
			owner->follows_unused_qp = call->verb == VERB_DESTROY_QP &&
						   call->qp.is_known && call->qp.state == QP_RESET;
	}
	if (!table->is_watched && table->gone_count > table->count / 2 + SWEEP_BATCH)
		qp_table_sweep(table, UINT64_MAX);
	return 0;
}

static void *value_around(const struct id_map *map, uint64_t address, uint64_t smallest,
			  uint64_t largest)
{
	void *value = NULL;

	for (uint64_t size = smallest; size <= largest && !value; size *= 2)
		value = id_map_get(map, address & -size);
	return value;
}

static void take_error(struct qp_table *table, struct tracked_qp *qp, const struct verb_call *news)
{
	if (!qp || qp->ended_ns || qp->failed_ns)
		return;
	table->has_news = true;
	if (news->file && (qp->has_handle ? qp->owner == qp_table_find_file(table, news->file) :
					    qp->owner->caller.pid == news->pid)) {
		qp_table_end(table, qp, news->start_ns);
	} else {
		qp->failed_ns = news->start_ns;
		/* Whoever else has moved it to ERR would look the same. */
		qp->is_failure_certain = qp->has_handle ||
					 (news->verb == NEWS_OF_QP_ERROR && qp->owner->caller.pid);
	}
}

/* Until a program opens a device, its events are known only by their numbers, and a look decides. */
static void take_event(struct qp_table *table, const struct verb_call *news)
{
	uintptr_t device = (uintptr_t)value_around(&table->adapters, news->address,
						   SMALLEST_MLX5_DEVICE, LARGEST_MLX5_DEVICE);

	for_each_in(slot, table->lists.slots, table->lists.size) {
		const struct qp_list *list = slot->value;
		struct tracked_qp *qp = list ? id_map_get(&list->by_number, news->qp.number) : NULL;

		if (qp && (device ? slot->id == device - 1 : !qp->has_handle && !qp->path.address))
			take_error(table, qp, news);
	}
}

/* A library that gives up calls abort(). */
static void note_exit(struct qp_owner *owner, const struct verb_call *news)
{
	int status = news->error;

	if (!owner || status < 0)
		return;
	owner->has_exited = true;
	if (!status || (WIFSIGNALED(status) && WTERMSIG(status) != SIGABRT))
		owner->exited_ns = news->start_ns;
}

void follow_news(struct qp_table *table, const struct verb_call *news)
{
	struct qp_owner *owner = qp_table_find_file(table, news->file);
	struct tracked_qp *qp;

	if (news->verb == NEWS_OF_CLOSE) {
		note_exit(owner, news);
		note_exit(qp_table_find_process(table, news->pid), news);
		if (owner)
			qp_table_close(table, owner, news->start_ns);
		take_unknown_teardown(table, news);
	} else if (news->verb == NEWS_OF_QP_ERROR) {
		take_error(table, id_map_get(&table->by_address, news->address), news);
	} else if (news->verb == NEWS_OF_QP_EVENT) {
		take_event(table, news);
	} else if ((qp = value_around(&table->by_address, news->address, SMALLEST_RXE_QP,
				      LARGEST_RXE_QP))) {
		qp->waiting_ns = news->start_ns;
		if (news->verb == NEWS_OF_RNR_WAIT)
			qp->not_ready_ns = news->start_ns;
	}
}
