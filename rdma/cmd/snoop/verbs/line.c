// SPDX-License-Identifier: GPL-2.0-only
/* A verb's line, or its JSON object. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/bytes.h"
#include "cmd/snoop/verbs/call.h"
#include "event/address.h"
#include "kernel/devx.h"
#include "kernel/port.h"
#include "print/duration.h"
#include "print/print.h"
#include "print/timestamp.h"
#include "table/shared_fields.h"

static void print_address_pair(const char *key, const struct mad_address *address)
{
	print_key(key);
	print_address(address);
	print_text(" ");
}

static void print_hex_pair(const char *key, uint64_t number)
{
	char text[sizeof("0xffffffffffffffff")];

	snprintf(text, sizeof(text), "0x%" PRIx64, number);
	print_string_pair(key, text);
}

static void print_name_pair(const char *key, const struct name *names, unsigned int number)
{
	print_string_pair(key, name_of(names, number) ?: "UNKNOWN");
}

static void print_qp(const struct verb_call *call)
{
	if (call->qp.is_known)
		print_uint_pair("lqpn", call->qp.number);
	else if (call->is_devx && call->verb == VERB_MODIFY_QP)
		print_uint_pair("lqpn", devx_number(call->devx.command));
	else if (call->verb != VERB_CREATE_QP)
		print_uint_pair("handle", call->handle);
	if (call->qp.is_known || call->verb == VERB_CREATE_QP)
		print_name_pair("type", qp_types, call->qp.type);
	if (call->qp.subtype)
		print_name_pair("subtype", devx_subtypes, call->qp.subtype);
}

static void print_new_qp(const struct verb_call *call)
{
	print_qp(call);
	if (call->is_devx)
		return;
	print_uint_pair("max_send_wr", call->caps.max_send_wr);
	print_uint_pair("max_recv_wr", call->caps.max_recv_wr);
	print_uint_pair("max_send_sge", call->caps.max_send_sge);
	print_uint_pair("max_recv_sge", call->caps.max_recv_sge);
	print_uint_pair("max_inline_data", call->caps.max_inline_data);
}

static void print_modification(const struct verb_call *call)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call);
	unsigned int global = modify.dest.is_global ? IBV_QP_AV : 0;
	const struct {
		const char *key;
		unsigned int mask, value;
	} numbers[] = {
		{ "port", IBV_QP_PORT, modify.port_num },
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
	struct mad_address peer;

	print_qp(call);
	if (call->qp.is_known)
		print_name_pair("from", qp_states, call->qp.state);
	if (modify.attr_mask & IBV_QP_STATE)
		print_name_pair("state", qp_states, modify.qp_state);
	if (call_peer(call, &peer))
		print_address_pair("peer", &peer);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (modify.attr_mask & numbers[i].mask)
			print_uint_pair(numbers[i].key, numbers[i].value);
	if (!call->is_devx && (call->error || print_style.json))
		print_hex_pair("attr_mask", modify.attr_mask);
}

static void print_cq(const struct verb_call *call)
{
	print_uint_pair("cqe", call->cq.entries);
}

static void print_srq(const struct verb_call *call)
{
	print_uint_pair("max_wr", call->srq.max_wr);
	print_uint_pair("max_sge", call->srq.max_sge);
}

static void print_mr(const struct verb_call *call)
{
	if (is_registration(call))
		print_hex_pair("addr", call->mr.address);
	print_uint_pair("length", call->mr.length);
	print_hex_pair("access", call->mr.access);
}

static void print_command(const struct verb_call *call)
{
	unsigned int opcode = devx_opcode(call->devx.command);

	if (name_of(devx_opcodes, opcode))
		print_name_pair("command", devx_opcodes, opcode);
	else
		print_hex_pair("command", opcode);
}

static void print_handle(const struct verb_call *call)
{
	print_uint_pair("handle", call->handle);
}

static void print_resolution(const struct verb_call *call)
{
	struct mad_address address;
	uint16_t port;

	if (address_of_socket(call->cm.source, SOCKET_SIZE, &address, &port))
		print_address_pair("src", &address);
	if (address_of_socket(call->cm.destination, SOCKET_SIZE, &address, &port)) {
		print_address_pair("peer", &address);
		print_uint_pair("service_port", port);
	}
}

static void print_outcome(const struct call *call)
{
	const struct verb_call *raw = call->raw;
	char text[CAUSE_SIZE];
	const char *cause = call->purpose ?: call_cause(call, text);

	if (raw->is_devx && raw->error && raw->devx.reply[DEVX_STATUS]) {
		print_hex_pair("status", raw->devx.reply[DEVX_STATUS]);
		print_hex_pair("syndrome", get_be(raw->devx.reply + DEVX_SYNDROME, 4));
	}
	if (raw->error == ENOMEM && !raw->may_pin_any && raw->memlock_limit != RLIM_INFINITY &&
	    raw->verb < VERB_RESOLVE_ADDR && (!cause || print_style.json)) {
		print_uint_pair("memlock_limit", raw->memlock_limit);
		print_uint_pair("pinned", raw->pinned_pages * getpagesize());
	}
	if (print_style.json) {
		print_uint_pair("duration_us", raw->duration_ns / 1000);
	} else {
		char duration[DURATION_TEXT_SIZE];

		print_label("took");
		print_string(duration_text(duration, raw->duration_ns / 1000));
	}
	if (!raw->error && !print_style.json)
		return;

	print_color(call->purpose ? COLOR_NONE : COLOR_FAILURE);
	print_key_as("errno", " errno ");
	print_int(raw->error);
	if (raw->error) {
		print_key_as("error", " (");
		print_string(strerror(raw->error));
		print_text(")");
	}
	if (raw->error)
		print_flag("expected", " expected", call->purpose);
	print_key_as("cause", cause ? ": " : "");
	if (cause)
		print_string(cause);
	else
		print_null("");
	print_color(COLOR_NONE);
}

void call_print(const struct call *call)
{
	static const struct {
		const char *name;
		void (*print_arguments)(const struct verb_call *call);
	} kinds[VERBS] = {
		[VERB_OPEN_DEVICE] = { "open_device", NULL },
		[VERB_CREATE_CQ] = { "create_cq", print_cq },
		[VERB_DESTROY_CQ] = { "destroy_cq", NULL },
		[VERB_CREATE_SRQ] = { "create_srq", print_srq },
		[VERB_DESTROY_SRQ] = { "destroy_srq", NULL },
		[VERB_CREATE_QP] = { "create_qp", print_new_qp },
		[VERB_MODIFY_QP] = { "modify_qp", print_modification },
		[VERB_DESTROY_QP] = { "destroy_qp", print_qp },
		[VERB_REG_MR] = { "reg_mr", print_mr },
		[VERB_REG_DMABUF_MR] = { "reg_dmabuf_mr", print_mr },
		[VERB_REG_UMEM] = { "reg_umem", print_mr },
		[VERB_DEVX_CREATE] = { "devx_create", print_command },
		[VERB_DEVX_MODIFY] = { "devx_modify", print_command },
		[VERB_DEVX_DESTROY] = { "devx_destroy", print_handle },
		[VERB_RESOLVE_ADDR] = { "resolve_addr", print_resolution },
		[VERB_RESOLVE_ROUTE] = { "resolve_route", print_resolution },
	};
	const struct verb_call *raw = call->raw;

	print_row_begin();
	(print_style.timestamps ? print_dated_timestamp : print_timestamp)(call->time_ns);
	print_color(COLOR_NAME);
	print_key_as("ifname", " ");
	if (call->device_name)
		print_string(call->device_name);
	else
		print_null("?");
	print_color(COLOR_NONE);
	print_text(" ");
	print_uint_pair("pid", raw->pid);
	print_json_uint("tid", raw->thread);
	print_string_pair("comm", raw->comm);
	print_key_as("verb", "");
	print_string(kinds[raw->verb].name);
	print_text(" ");
	if (kinds[raw->verb].print_arguments)
		kinds[raw->verb].print_arguments(raw);
	print_outcome(call);
	print_row_end();
}
