// SPDX-License-Identifier: GPL-2.0-only
/* The receiving side: receive queues, shared or not, and access to memory by a peer. */
#include <string.h>

#include "transport.h"

#define RMP_WQ(rmp, member) GET(create_rmp_in, (rmp)->in, ctx.wq.member)
#define NEXT_WQE 2

/* Takes the oldest request, and gives its list of segments and the number that completes it. */
static bool take_request(struct adapter *adapter, struct object *qp, struct bytes *segments,
			 u16 *number)
{
	struct object *rmp = qp->uses[USES_SHARED_QUEUE], *queue = rmp ?: qp;
	size_t stride = rmp ? BIT(RMP_WQ(rmp, log_wq_stride)) :
			      (size_t)SEGMENT_BYTES << QPC(qp, log_rq_stride);
	size_t count = rmp ? BIT(RMP_WQ(rmp, log_wq_sz)) : receive_queue_size(qp) / stride;
	bool is_list = rmp && RMP_WQ(rmp, wq_type) == MLX5_WQ_TYPE_LINKED_LIST;

	if (!count || queue->work.received == posted(adapter, queue, RECORD_RECEIVES))
		return false;
	*number = is_list ? queue->work.next_in_list : queue->work.received;
	queue->work.received++;
	*segments = (struct bytes){
		buffer_at(adapter, &queue->buffer, *number % count * stride, stride), stride
	};
	if (rmp) {
		*number %= count;
		rmp->work.next_in_list = get_be(segments->data + NEXT_WQE, 2);
		*segments = skip(*segments, SEGMENT_BYTES);
	}
	return true;
}

static void complete_receive(struct adapter *adapter, struct object *qp, u16 number,
			     enum completion completion, enum outcome outcome, u8 *cqe)
{
	put_be(cqe + CQE_USER_INDEX, 3, QPC(qp, user_index));
	put_be(cqe + CQE_QPN, 3, qp->id);
	put_be(cqe + CQE_WQE_COUNTER, 2, number);
	if (outcome) {
		put_be(cqe + CQE_VENDOR_SYNDROME, 2, outcome);
		qp_count(adapter, qp, "resp_cqe_error", 1);
		qp_count(adapter, qp, "resp_cqe_flush_error", outcome == FLUSHED);
		qp_count(adapter, qp, "resp_local_length_error", outcome == LOCAL_LENGTH_ERROR);
	}
	post_completion(adapter, QPC(qp, cqn_rcv), outcome ? CQE_RECEIVE_ERROR : completion, cqe);
}

void flush_receives(struct adapter *adapter, struct object *qp)
{
	struct bytes segments;
	u16 number;

	while (QPC(qp, rq_type) == RQ_OWN && take_request(adapter, qp, &segments, &number))
		complete_receive(adapter, qp, number, CQE_RECEIVE_ERROR, FLUSHED,
				 (u8[CQE_BYTES]){});
}

enum outcome receive_message(struct adapter *adapter, struct object *qp, enum completion completion,
			     struct bytes payload, u8 cqe[CQE_BYTES])
{
	struct bytes segments;
	enum outcome outcome;
	u16 number;

	if (!take_request(adapter, qp, &segments, &number)) {
		qp_count(adapter, qp, "out_of_buffer", 1);
		return RECEIVER_NOT_READY;
	}
	outcome = completion == CQE_WRITTEN_IMMEDIATE ? DONE : scatter(adapter, segments, payload);
	put_be(cqe + CQE_LENGTH, 4, payload.size);
	complete_receive(adapter, qp, number, completion, outcome, cqe);
	if (!outcome)
		return DONE;
	qp_enter_error(adapter, qp);
	return outcome == LOCAL_LENGTH_ERROR ? INVALID_REQUEST : REMOTE_OPERATION_ERROR;
}

static bool run_atomic(struct adapter *adapter, const struct message *message)
{
	u64 value;
	struct bytes word = { (u8 *)&value, ATOMIC_BYTES };

	if (message->payload.size != ATOMIC_BYTES ||
	    !key_copy(adapter, message->remote_key, message->remote_address, word,
		      REMOTE_ATOMIC_READ))
		return false;
	memcpy(message->payload.data, &value, ATOMIC_BYTES);
	if (message->opcode == OPCODE_FETCH_ADD)
		value += message->swap_or_add;
	else if (value == message->compare)
		value = message->swap_or_add;
	return key_copy(adapter, message->remote_key, message->remote_address, word,
			REMOTE_ATOMIC_WRITE);
}

static enum outcome access_memory(struct adapter *adapter, struct object *qp,
				  const struct message *message)
{
	bool is_atomic = message->opcode > OPCODE_READ, reads = message->opcode == OPCODE_READ;
	bool is_enabled = is_atomic ? QPC(qp, rae) : reads ? QPC(qp, rre) : QPC(qp, rwe);

	qp_count(adapter, qp,
		 is_atomic ? "rx_atomic_requests" :
		 reads	   ? "rx_read_requests" :
			     "rx_write_requests",
		 1);
	if (is_enabled &&
	    (is_atomic ? run_atomic(adapter, message) :
			 key_copy(adapter, message->remote_key, message->remote_address,
				  message->payload, reads ? REMOTE_READ : REMOTE_WRITE)))
		return DONE;

	/* No receive request is there to complete, so the owner hears of it by an event. */
	qp_count(adapter, qp, "resp_remote_access_errors", is_enabled);
	qp_raise_event(adapter, is_enabled ? EVENT_ACCESS_ERROR : EVENT_INVALID_REQUEST, qp->id);
	qp_enter_error(adapter, qp);
	return is_enabled ? REMOTE_ACCESS_ERROR : INVALID_REQUEST;
}

enum outcome respond(struct adapter *adapter, struct object *qp, const struct message *message)
{
	u8 cqe[CQE_BYTES] = {};

	put_be(cqe + CQE_IMMEDIATE, 4, message->immediate);
	put_be(cqe + CQE_SOURCE_QP, 3, QPC(qp, remote_qpn));
	switch (message->opcode) {
	case OPCODE_SEND:
		return receive_message(adapter, qp, CQE_RECEIVED, message->payload, cqe);
	case OPCODE_SEND_IMMEDIATE:
		return receive_message(adapter, qp, CQE_RECEIVED_IMMEDIATE, message->payload, cqe);
	case OPCODE_WRITE_IMMEDIATE:
		return access_memory(adapter, qp, message) ?:
			       receive_message(adapter, qp, CQE_WRITTEN_IMMEDIATE, message->payload,
					       cqe);
	default:
		return access_memory(adapter, qp, message);
	}
}
