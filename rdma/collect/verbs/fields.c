// SPDX-License-Identifier: GPL-2.0-only
/* A verb's own fields. */
#include <errno.h>
#include <sys/resource.h>

#include "base/bytes.h"
#include "collect/verbs/call.h"
#include "kernel/devx.h"
#include "kernel/port.h"

static void add_name(struct event *event, const char *key, const struct name *names,
		     unsigned int number)
{
	event_add_text(event, key, name_of(names, number) ?: "UNKNOWN");
}

static void add_qp(struct event *event, const struct verb_call *call)
{
	if (call->qp.is_known)
		event_add_number(event, "lqpn", call->qp.number);
	else if (call->is_devx && call->verb == VERB_MODIFY_QP)
		event_add_number(event, "lqpn", devx_number(call->devx.command));
	else if (call->verb != VERB_CREATE_QP)
		event_add_number(event, "handle", call->handle);
	if (call->qp.is_known || call->verb == VERB_CREATE_QP)
		add_name(event, "type", qp_types, call->qp.type);
	if (call->qp.subtype)
		add_name(event, "subtype", devx_subtypes, call->qp.subtype);
}

static void add_new_qp(struct event *event, const struct verb_call *call)
{
	add_qp(event, call);
	if (call->is_devx)
		return;
	event_add_number(event, "max_send_wr", call->caps.max_send_wr);
	event_add_number(event, "max_recv_wr", call->caps.max_recv_wr);
	event_add_number(event, "max_send_sge", call->caps.max_send_sge);
	event_add_number(event, "max_recv_sge", call->caps.max_recv_sge);
	event_add_number(event, "max_inline_data", call->caps.max_inline_data);
}

static void add_path(struct event *event, const struct verb_call *call)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call);
	unsigned int global = modify.dest.is_global ? IBV_QP_AV : 0;
	const struct {
		const char *key;
		unsigned int mask, value;
	} numbers[] = {
		{ "pkey_index", IBV_QP_PKEY_INDEX, modify.pkey_index },
		{ "rqpn", IBV_QP_DEST_QPN, modify.dest_qp_num },
		{ "gid_index", global, modify.dest.sgid_index },
		{ "mtu", IBV_QP_PATH_MTU, mtu_bytes(modify.path_mtu) },
		{ "tclass", global, modify.dest.traffic_class },
		{ "sl", IBV_QP_AV, modify.dest.sl },
		{ "timeout", IBV_QP_TIMEOUT, modify.timeout },
		{ "retry_cnt", IBV_QP_RETRY_CNT, modify.retry_cnt },
		{ "rnr_retry", IBV_QP_RNR_RETRY, modify.rnr_retry },
	};

	event_add(event, EVENT_PEER);
	/* JSON has it among the keys of every event. */
	if (modify.attr_mask & IBV_QP_PORT)
		event_add(event, EVENT_NUMBER, .before = " port ", .number = modify.port_num);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (modify.attr_mask & numbers[i].mask)
			event_add_number(event, numbers[i].key, numbers[i].value);
}

static void add_modification(struct event *event, const struct verb_call *call)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call);

	add_qp(event, call);
	if (call->qp.is_known)
		add_name(event, "from", qp_states, call->qp.state);
	if (modify.attr_mask & IBV_QP_STATE)
		add_name(event, "state", qp_states, modify.qp_state);
	add_path(event, call);
	if (!call->is_devx)
		event_add(event, EVENT_HEX, .is_json_only = !call->error, .key = "attr_mask",
			  .number = modify.attr_mask);
}

static void add_cq(struct event *event, const struct verb_call *call)
{
	event_add_number(event, "cqe", call->cq.entries);
}

static void add_srq(struct event *event, const struct verb_call *call)
{
	event_add_number(event, "max_wr", call->srq.max_wr);
	event_add_number(event, "max_sge", call->srq.max_sge);
}

static void add_mr(struct event *event, const struct verb_call *call)
{
	if (is_registration(call))
		event_add_hex(event, "addr", call->mr.address);
	event_add_number(event, "length", call->mr.length);
	if (call->verb != VERB_ALLOC_DM)
		event_add_hex(event, "access", call->mr.access);
}

static void add_command(struct event *event, const struct verb_call *call)
{
	unsigned int opcode = devx_opcode(call->devx.command);

	if (name_of(devx_opcodes, opcode))
		add_name(event, "command", devx_opcodes, opcode);
	else
		event_add_hex(event, "command", opcode);
}

static void add_handle(struct event *event, const struct verb_call *call)
{
	event_add_number(event, "handle", call->handle);
}

static void add_resolution(struct event *event, const struct verb_call *call)
{
	struct mad_address address;
	uint16_t port;

	if (address_of_socket(call->cm.source, SOCKET_SIZE, &address, &port))
		event_add(event, EVENT_ADDRESS, .key = "src", .address = address);
	if (call_source_port(call))
		event_add_number(event, "src_port", call_source_port(call));
	if (address_of_socket(call->cm.destination, SOCKET_SIZE, &address, &port)) {
		event_add(event, EVENT_PEER);
		event_add_number(event, "service_port", port);
	}
}

static void add_outcome(struct event *event, const struct verb_call *call)
{
	if (call->is_devx && call->error && call->devx.reply[DEVX_STATUS]) {
		event_add_hex(event, "status", call->devx.reply[DEVX_STATUS]);
		event_add_hex(event, "syndrome", get_be(call->devx.reply + DEVX_SYNDROME, 4));
	}
	/* A cause has these in its sentence. */
	if (call->error == ENOMEM && !call->may_pin_any && call->memlock_limit != RLIM_INFINITY &&
	    !is_of_cm(call)) {
		event_add(event, EVENT_NUMBER, .is_json_only = event->cause, .key = "memlock_limit",
			  .number = call->memlock_limit);
		event_add(event, EVENT_NUMBER, .is_json_only = event->cause, .key = "pinned",
			  .number = call->pinning.pinned_pages * getpagesize());
	}
	event_add(event, EVENT_MICROSECONDS, .key = "duration_us", .before = " took ",
		  .number = call->duration_ns / 1000);
	event_add(event, EVENT_NUMBER, .is_json_only = !call->error, .is_outcome = true,
		  .key = "errno", .number = call->error);
	if (call->error) {
		event_add(event, EVENT_TEXT, .is_outcome = true, .key = "error", .before = " (",
			  .after = ")", .text = strerror(call->error));
		event_add(event, EVENT_FLAG, .key = "expected",
			  .number = event->severity != SEVERITY_ERROR);
	}
	event_add(event, EVENT_CAUSE, .is_outcome = true);
}

void call_add_fields(struct event *event, const struct verb_call *call)
{
	static const struct {
		const char *name;
		void (*add_arguments)(struct event *event, const struct verb_call *call);
	} verbs[VERBS] = {
		[VERB_OPEN_DEVICE] = { "open_device", NULL },
		[VERB_CREATE_CQ] = { "create_cq", add_cq },
		[VERB_DESTROY_CQ] = { "destroy_cq", NULL },
		[VERB_CREATE_SRQ] = { "create_srq", add_srq },
		[VERB_DESTROY_SRQ] = { "destroy_srq", NULL },
		[VERB_CREATE_QP] = { "create_qp", add_new_qp },
		[VERB_MODIFY_QP] = { "modify_qp", add_modification },
		[VERB_DESTROY_QP] = { "destroy_qp", add_qp },
		[VERB_CREATE_AH] = { "create_ah", add_path },
		[VERB_REG_MR] = { "reg_mr", add_mr },
		[VERB_REG_DMABUF_MR] = { "reg_dmabuf_mr", add_mr },
		[VERB_REG_UMEM] = { "reg_umem", add_mr },
		[VERB_DEVX_CREATE] = { "devx_create", add_command },
		[VERB_DEVX_MODIFY] = { "devx_modify", add_command },
		[VERB_DEVX_DESTROY] = { "devx_destroy", add_handle },
		[VERB_ALLOC_PD] = { "alloc_pd", NULL },
		[VERB_CREATE_COMP_CHANNEL] = { "create_comp_channel", NULL },
		[VERB_ALLOC_DM] = { "alloc_dm", add_mr },
		[VERB_ALLOC_MW] = { "alloc_mw", NULL },
		[VERB_ALLOC_UAR] = { "alloc_uar", NULL },
		[VERB_OPEN_XRCD] = { "open_xrcd", NULL },
		[VERB_ATTACH_MCAST] = { "attach_mcast", NULL },
		[VERB_BIND_ADDR] = { "bind_addr", add_resolution },
		[VERB_LISTEN] = { "listen", add_resolution },
		[VERB_RESOLVE_ADDR] = { "resolve_addr", add_resolution },
		[VERB_RESOLVE_ROUTE] = { "resolve_route", add_resolution },
	};

	event_add(event, EVENT_TEXT, .key = "verb", .before = " ", .text = verbs[call->verb].name);
	if (verbs[call->verb].add_arguments)
		verbs[call->verb].add_arguments(event, call);
	add_outcome(event, call);
}
