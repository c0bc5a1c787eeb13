// SPDX-License-Identifier: GPL-2.0-only
/* A QP's context and its transitions, and the sets of counters (Q counters) that QPs feed. */
#include <string.h>

#include "model.h"

#define ANY_STATE (-1)
#define OPTION_COUNTER_SET BIT(25)
#define CONTEXT(member) PLACE(qpc, member)

/* Each with the fields that it takes from the command. */
static const struct transition {
	u16 opcode;
	int from;
	enum qp_state to;
	struct field taken[8];
} transitions[] = {
	{ OP(RST2INIT_QP), QP_RESET, QP_INIT, { CONTEXT(q_key), CONTEXT(rre), CONTEXT(rwe) } },
	{ OP(INIT2INIT_QP), QP_INIT, QP_INIT, {} },
	{ OP(INIT2RTR_QP),
	  QP_INIT,
	  QP_RTR,
	  { CONTEXT(mtu), CONTEXT(log_msg_max), CONTEXT(remote_qpn), CONTEXT(next_rcv_psn),
	    CONTEXT(min_rnr_nak), CONTEXT(primary_address_path) } },
	{ OP(RTR2RTS_QP),
	  QP_RTR,
	  QP_RTS,
	  { CONTEXT(next_send_psn), CONTEXT(retry_count), CONTEXT(rnr_retry),
	    CONTEXT(primary_address_path.ack_timeout) } },
	{ OP(RTS2RTS_QP), QP_RTS, QP_RTS, {} },
	{ OP(2ERR_QP), ANY_STATE, QP_ERROR, {} },
	{ OP(2RST_QP), ANY_STATE, QP_RESET, {} },
};

#define COUNTER(name)                                   \
	{                                               \
#name, PLACE(query_q_counter_out, name) \
	}

static const struct {
	const char *name;
	struct field field;
} counters[] = {
	COUNTER(rx_write_requests),	COUNTER(rx_read_requests), COUNTER(out_of_buffer),
	COUNTER(out_of_sequence),	COUNTER(packet_seq_err),   COUNTER(rnr_nak_retry_err),
	COUNTER(local_ack_timeout_err), COUNTER(req_cqe_error),	   COUNTER(req_cqe_flush_error),
};

enum status create_qp(struct adapter *adapter, struct command *command)
{
	u64 type = GET(create_qp_in, command->in, qpc.st);
	enum status status;

	SET(create_qp_in, command->in, qpc.state, QP_RESET);
	status = create_or_destroy(adapter, command);
	if (!status && (type == MLX5_QPC_ST_QP0 || type == MLX5_QPC_ST_QP1))
		adapter->special_qps[type == MLX5_QPC_ST_QP1] = GET(create_qp_out, command->out,
								    qpn);
	return status;
}

/*
 * The QP does not keep the set alive: the driver moves a QP only in RTS, and so
 * frees sets that a QP in another state still names.
 */
static enum status take_counter_set(struct adapter *adapter, u8 *context, const u8 *given)
{
	u64 id = GET(qpc, given, counter_set_id);

	if (id && !object_named(adapter, KIND_Q_COUNTER, id))
		return STATUS_BAD_RESOURCE;
	SET(qpc, context, counter_set_id, id);
	return STATUS_OK;
}

static void copy_field(u8 *to, const u8 *from, struct field field)
{
	for (struct field bit = { field.first_bit, 1 };
	     bit.first_bit < field.first_bit + field.bits; bit.first_bit++)
		set_field(to, bit, get_field(from, bit));
}

enum status modify_qp(struct adapter *adapter, struct command *command)
{
	struct object *qp = object_named(adapter, KIND_QP, GET(rts2rts_qp_in, command->in, qpn));
	const u8 *given = PART(rts2rts_qp_in, command->in, qpc);
	const struct transition *transition = transitions;
	u64 port, pkey_index;
	const u8 *kept;
	u8 *context;

	if (!qp)
		return STATUS_BAD_RESOURCE;
	while (transition->opcode != command->opcode)
		transition++;
	context = PART(create_qp_in, qp->in, qpc);
	if (transition->from != ANY_STATE && transition->from != (int)QPC(qp, state))
		return refuse(adapter, STATUS_BAD_QP_STATE, "%s of QP %u, which is in state %lu",
			      command_name(command->opcode), qp->id, QPC(qp, state));
	if ((command->opcode == OP(RST2INIT_QP) ||
	     GET(rts2rts_qp_in, command->in, opt_param_mask) & OPTION_COUNTER_SET) &&
	    take_counter_set(adapter, context, given))
		return STATUS_BAD_RESOURCE;

	kept = transition->from == QP_RESET ? given : context;
	port = GET(qpc, kept, primary_address_path.vhca_port_num);
	pkey_index = GET(qpc, kept, primary_address_path.pkey_index);
	for (size_t i = 0; i < ARRAY_SIZE(transition->taken); i++)
		copy_field(context, given, transition->taken[i]);
	/* The port and the P_Key are in the path, but a QP keeps those that it has. */
	SET(qpc, context, primary_address_path.vhca_port_num, port);
	SET(qpc, context, primary_address_path.pkey_index, pkey_index);
	SET(qpc, context, state, transition->to);
	if (transition->to == QP_ERROR)
		flush_receives(adapter, qp);
	if (transition->to == QP_RESET)
		memset(&qp->work, 0, sizeof(qp->work));
	return STATUS_OK;
}

enum status query_qp(struct adapter *adapter, struct command *command)
{
	struct object *qp = object_named(adapter, KIND_QP, GET(query_qp_in, command->in, qpn));

	if (!qp)
		return STATUS_BAD_RESOURCE;
	memcpy(PART(query_qp_out, command->out, qpc), PART(create_qp_in, qp->in, qpc),
	       SIZE_OF(qpc));
	return STATUS_OK;
}

enum status query_q_counter(struct adapter *adapter, struct command *command)
{
	struct object *set = object_named(adapter, KIND_Q_COUNTER,
					  GET(query_q_counter_in, command->in, counter_set_id));

	if (!set)
		return STATUS_BAD_RESOURCE;
	memcpy(command->out, set->q_counts, sizeof(set->q_counts));
	return STATUS_OK;
}

bool qp_count(struct adapter *adapter, struct object *qp, const char *counter, u32 amount)
{
	struct object *set = object_find(adapter, KIND_Q_COUNTER, QPC(qp, counter_set_id));

	for (size_t i = 0; set && i < ARRAY_SIZE(counters); i++) {
		if (strcmp(counters[i].name, counter) != 0)
			continue;
		set_field(set->q_counts, counters[i].field,
			  get_field(set->q_counts, counters[i].field) + amount);
		return true;
	}
	return false;
}
