// SPDX-License-Identifier: GPL-2.0-only
/* A QP's context and its transitions. */
#include <string.h>

#include "transport.h"

#define ANY_STATE (-1)
#define OPTION_COUNTER_SET BIT(25)
#define EVENT_NUMBER 24
#define CONTEXT(member) PLACE(qpc, member)

/* Each with the fields that it takes from the command. */
static const struct transition {
	u16 opcode;
	int from;
	enum qp_state to;
	struct field taken[8];
} transitions[] = {
	{ OP(RST2INIT_QP),
	  QP_RESET,
	  QP_INIT,
	  { CONTEXT(q_key), CONTEXT(rre), CONTEXT(rwe), CONTEXT(rae) } },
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

/* What a command's mask of optional parameters adds to those. */
static const struct {
	u32 mask;
	struct field field;
} options[] = {
	{ BIT(1), CONTEXT(rre) },   { BIT(2), CONTEXT(rae) },	      { BIT(3), CONTEXT(rwe) },
	{ BIT(5), CONTEXT(q_key) }, { BIT(6), CONTEXT(min_rnr_nak) },
};

static bool is_made_by_devx(const struct object *qp)
{
	return GET(create_qp_in, qp->in, wq_umem_valid);
}

static enum status take_shared_queue(struct adapter *adapter, struct object *qp)
{
	u64 id = QPC(qp, srqn_rmpn_xrqn);
	struct object *rmp = object_find(adapter, KIND_XRC_SRQ, id) ?:
				     object_named(adapter, KIND_RMP, id);

	if (rmp) {
		object_use(qp, USES_SHARED_QUEUE, rmp);
		return STATUS_OK;
	}
	object_destroy(adapter, qp);
	return STATUS_BAD_RESOURCE;
}

enum status create_qp(struct adapter *adapter, struct command *command)
{
	u64 type = GET(create_qp_in, command->in, qpc.st);
	enum status status;

	SET(create_qp_in, command->in, qpc.state, QP_RESET);
	status = create_or_destroy(adapter, command);
	if (!status && GET(create_qp_in, command->in, qpc.rq_type) == RQ_SHARED)
		status = take_shared_queue(
			adapter,
			object_find(adapter, KIND_QP, GET(create_qp_out, command->out, qpn)));
	if (!status && (type == MLX5_QPC_ST_QP0 || type == MLX5_QPC_ST_QP1))
		adapter->special_qps[type == MLX5_QPC_ST_QP1] = GET(create_qp_out, command->out,
								    qpn);
	return status;
}

/*
 * The QP does not keep the set alive: the driver moves a QP only in RTS, and so
 * frees sets that a QP in another state still names. A DEVX
 * program may name any set, which is no fault of the driver's.
 */
static enum status take_counter_set(struct adapter *adapter, struct object *qp, const u8 *given)
{
	u64 id = GET(qpc, given, counter_set_id);

	if (id && !is_made_by_devx(qp) && !object_named(adapter, KIND_Q_COUNTER, id))
		return STATUS_BAD_RESOURCE;
	SET_QPC(qp, counter_set_id, id);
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
	u64 mask = GET(rts2rts_qp_in, command->in, opt_param_mask), port, pkey_index;
	const u8 *kept;
	u8 *context;

	if (!qp)
		return STATUS_BAD_RESOURCE;
	while (transition->opcode != command->opcode)
		transition++;
	context = PART(create_qp_in, qp->in, qpc);
	/* Only its owner hears that a QP has failed, so the driver may well take it for RTS. */
	if (transition->from == QP_RTS && QPC(qp, state) == QP_ERROR)
		return STATUS_BAD_QP_STATE;
	if (transition->from != ANY_STATE && transition->from != (int)QPC(qp, state))
		return refuse(adapter, STATUS_BAD_QP_STATE, "%s of QP %u, which is in state %lu",
			      command_name(command->opcode), qp->id, QPC(qp, state));
	if ((command->opcode == OP(RST2INIT_QP) || mask & OPTION_COUNTER_SET) &&
	    take_counter_set(adapter, qp, given))
		return STATUS_BAD_RESOURCE;

	kept = transition->from == QP_RESET ? given : context;
	port = GET(qpc, kept, primary_address_path.vhca_port_num);
	pkey_index = GET(qpc, kept, primary_address_path.pkey_index);
	for (size_t i = 0; i < ARRAY_SIZE(transition->taken); i++)
		copy_field(context, given, transition->taken[i]);
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (mask & options[i].mask)
			copy_field(context, given, options[i].field);
	/* The port and the P_Key are in the path, but a QP keeps those that it has. */
	SET(qpc, context, primary_address_path.vhca_port_num, port);
	SET(qpc, context, primary_address_path.pkey_index, pkey_index);
	if (transition->to == QP_ERROR)
		qp_enter_error(adapter, qp);
	SET(qpc, context, state, transition->to);
	if (transition->to == QP_RESET)
		memset(&qp->work, 0, sizeof(qp->work));
	return STATUS_OK;
}

void qp_raise_event(struct adapter *adapter, enum event event, u32 number)
{
	u8 data[EVENT_BYTES] = {};

	put_be(data + EVENT_NUMBER, 4, number);
	raise_event(adapter, event, 0, data);
}

void qp_enter_error(struct adapter *adapter, struct object *qp)
{
	if (QPC(qp, state) == QP_ERROR)
		return;
	SET_QPC(qp, state, QP_ERROR);
	qp->work.resend_ns = 0;
	send_doorbell(adapter, qp->id);
	flush_receives(adapter, qp);
	if (QPC(qp, rq_type) == RQ_SHARED)
		qp_raise_event(adapter, EVENT_LAST_WQE, qp->id);
}

/* The driver waits for this event before it destroys a DCT. */
enum status drain_dct(struct adapter *adapter, struct command *command)
{
	struct object *dct = object_named(adapter, KIND_DCT, GET(drain_dct_in, command->in, dctn));

	if (!dct)
		return STATUS_BAD_RESOURCE;
	SET(create_dct_in, dct->in, dct_context_entry.state, MLX5_DCTC_STATE_DRAINED);
	qp_raise_event(adapter, EVENT_DCT_DRAINED, dct->id);
	return STATUS_OK;
}

static void print_qp(struct adapter *adapter, u32 number, const char *type, u64 set,
		     bool is_unanswered, FILE *out)
{
	fprintf(out, "%u %s set %lu%s%s\n", number, type, set,
		set && !object_find(adapter, KIND_Q_COUNTER, set) ? " freed" : "",
		is_unanswered ? " unanswered" : "");
}

/* libmlx5 asks for DEVX whenever it opens a device, so that every program's objects have a user. */
void qps_print(struct adapter *adapter, FILE *out)
{
	static const char *const types[256] = {
		[MLX5_QPC_ST_RC] = "RC",
		[MLX5_QPC_ST_UD] = "UD",
		[MLX5_QPC_ST_DCI] = "DCI",
	};
	struct object *each = NULL;

	while ((each = object_next(adapter, KIND_QP, each)))
		if (USER_OF(each->in))
			print_qp(adapter, each->id, types[QPC(each, st)] ?: "other",
				 QPC(each, counter_set_id), each->work.awaits_ack, out);
	while ((each = object_next(adapter, KIND_DCT, each)))
		print_qp(adapter, each->id, "DCT",
			 GET(create_dct_in, each->in, dct_context_entry.counter_set_id), false,
			 out);
}
