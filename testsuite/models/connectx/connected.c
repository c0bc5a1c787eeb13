// SPDX-License-Identifier: GPL-2.0-only
/* An RC request, from its work request to the peer's answer. */
#include <stdlib.h>

#include "transport.h"

/* The segments that follow the control segment: the remote address, and an atomic's operands. */
enum {
	WQE_REMOTE_ADDRESS = 16,
	WQE_REMOTE_KEY = 24,
	WQE_SWAP_OR_ADD = 32,
	WQE_COMPARE = 40,
};

enum {
	IMMEDIATE_BYTES = 4,
	AETH_BYTES = 4,
	RETH_BYTES = 16,
	ATOMIC_ETH_BYTES = 28,
};

static const struct operation {
	size_t data_at, extension;
	bool fetches;
} operations[256] = {
	[OPCODE_SEND] = { 16, 0, false },
	[OPCODE_SEND_IMMEDIATE] = { 16, IMMEDIATE_BYTES, false },
	[OPCODE_WRITE] = { 32, RETH_BYTES, false },
	[OPCODE_WRITE_IMMEDIATE] = { 32, RETH_BYTES + IMMEDIATE_BYTES, false },
	[OPCODE_READ] = { 32, RETH_BYTES, true },
	[OPCODE_COMPARE_SWAP] = { 48, ATOMIC_ETH_BYTES, true },
	[OPCODE_FETCH_ADD] = { 48, ATOMIC_ETH_BYTES, true },
};

/* The QP at @to that takes the request, and whose answer comes back. NULL if there is none. */
static struct object *answering_qp(struct adapter *from, const struct object *qp,
				   struct adapter *to)
{
	struct object *peer = to ? object_find(to, KIND_QP, QPC(qp, remote_qpn)) : NULL;
	struct path back;

	if (!can_receive(peer) || QPC(peer, st) != MLX5_QPC_ST_RC)
		return NULL;
	back = path_of_qp(peer);
	return back.qpn == qp->id && destination(to, &back) == from &&
			       QPC(peer, next_rcv_psn) == QPC(qp, next_send_psn) ?
		       peer :
		       NULL;
}

static enum outcome exchange(struct adapter *from, struct object *qp, const struct message *message)
{
	const struct operation *operation = &operations[message->opcode];
	struct path path = path_of_qp(qp), back;
	struct adapter *to = destination(from, &path);
	struct object *peer = answering_qp(from, qp, to);
	u32 packets = count_packets(from, qp, &path, operation->extension,
				    operation->fetches ? 0 : message->payload.size);
	enum outcome outcome;
	u32 answers;

	if (!peer)
		return NO_ANSWER;
	back = path_of_qp(peer);
	outcome = respond(to, peer, message);
	answers = count_packets(to, peer, &back, AETH_BYTES,
				operation->fetches && !outcome ? message->payload.size : 0);
	if (outcome)
		return outcome;
	SET_QPC(qp, next_send_psn, (QPC(qp, next_send_psn) + MAX(packets, answers)) & PSN_MASK);
	SET_QPC(peer, next_rcv_psn, QPC(qp, next_send_psn));
	return DONE;
}

enum outcome send_connected(struct adapter *adapter, struct object *qp, struct bytes wqe)
{
	const struct operation *operation = &operations[wqe.data[WQE_OPCODE]];
	struct bytes segments = skip(wqe, operation->data_at);
	struct message message = {
		.opcode = wqe.data[WQE_OPCODE],
		.immediate = get_be(wqe.data + WQE_IMMEDIATE, 4),
		.remote_address = get_be(wqe.data + WQE_REMOTE_ADDRESS, 8),
		.remote_key = get_be(wqe.data + WQE_REMOTE_KEY, 4),
		.swap_or_add = get_be(wqe.data + WQE_SWAP_OR_ADD, 8),
		.compare = get_be(wqe.data + WQE_COMPARE, 8),
	};
	enum outcome outcome;

	if (!operation->data_at) {
		refuse(adapter, STATUS_BAD_PARAMETER, "the model lacks the opcode %#x of QP %u",
		       message.opcode, qp->id);
		return LOCAL_OPERATION_ERROR;
	}
	/* Gathering makes the room for an answer too. */
	outcome = gather(adapter, segments, &message.payload) ?: exchange(adapter, qp, &message);
	if (!outcome && operation->fetches)
		outcome = scatter(adapter, segments, message.payload);
	free(message.payload.data);
	return outcome;
}
