// SPDX-License-Identifier: GPL-2.0-only
/* Send queues: taking their requests in order, trying again, and completing them. */
#include <string.h>
#include <time.h>

#include "transport.h"

#define SQC(sq, member) GET(create_sq_in, (sq)->in, ctx.member)
#define WQE_SIGNALLED 0x8
#define ENDLESS_RNR_RETRIES 7
#define TIMEOUT_UNIT_NS 4096UL
#define NS_PER_MS 1000000UL
#define NEVER UINT64_MAX

static u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * NS_PER_MS + now.tv_nsec;
}

/* Copies the oldest request, which may wrap around the end of the queue. */
static struct bytes read_wqe(struct adapter *adapter, const struct object *queue, size_t start,
			     u64 log_size, u8 copy[WQE_BYTES])
{
	struct bytes wqe = { copy, SEGMENT_BYTES };

	for (size_t i = 0; i * BLOCK_BYTES < wqe.size; i++) {
		size_t block = (queue->work.sent + i) % BIT(log_size);

		memcpy(copy + i * BLOCK_BYTES,
		       buffer_at(adapter, &queue->buffer, start + block * BLOCK_BYTES, BLOCK_BYTES),
		       BLOCK_BYTES);
		wqe.size = (size_t)(copy[WQE_SEGMENTS] & 0x3f ?: 1) * SEGMENT_BYTES;
	}
	return wqe;
}

static void complete_send(struct adapter *adapter, struct object *queue, u64 cqn, struct bytes wqe,
			  u8 *cqe)
{
	cqe[CQE_WQE_OPCODE] = wqe.data[WQE_OPCODE];
	put_be(cqe + CQE_QPN, 3, queue->id);
	put_be(cqe + CQE_WQE_COUNTER, 2, queue->work.sent);
	if (cqe[CQE_SYNDROME] || wqe.data[WQE_FLAGS] & WQE_SIGNALLED)
		post_completion(adapter, cqn, cqe[CQE_SYNDROME] ? CQE_SEND_ERROR : CQE_SENT, cqe);
	queue->work.sent += (wqe.size + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

static enum outcome execute(struct adapter *adapter, struct object *qp, struct bytes wqe)
{
	u64 type = QPC(qp, st);

	if (QPC(qp, state) == QP_ERROR)
		return FLUSHED;
	if (qp->work.awaits_ack) {
		qp->work.awaits_ack = false;
		qp_count(adapter, qp, "local_ack_timeout_err", 1);
		if (qp->work.timeouts++ == QPC(qp, retry_count))
			return NO_ANSWER;
	}
	if (wqe.data[WQE_OPCODE] == OPCODE_NOP)
		return DONE;
	if (wqe.data[WQE_OPCODE] == OPCODE_UMR)
		return key_update(adapter, wqe);
	if (type == MLX5_QPC_ST_RC)
		return send_connected(adapter, qp, wqe);
	if (type == MLX5_QPC_ST_UD || type == MLX5_QPC_ST_QP0 || type == MLX5_QPC_ST_QP1)
		return send_datagram(adapter, qp, wqe);
	refuse(adapter, STATUS_BAD_PARAMETER, "the model carries nothing for QP %u, of type %lu",
	       qp->id, type);
	return LOCAL_OPERATION_ERROR;
}

static void resend_at(struct model *model, struct object *qp, u64 time_ns)
{
	qp->work.resend_ns = time_ns;
	model->next_resend_ns = MIN(model->next_resend_ns ?: NEVER, time_ns);
}

/* Whether the request stays at the head of its queue, to be sent again. */
static bool waits(struct adapter *adapter, struct object *qp, enum outcome outcome)
{
	u64 timeout = QPC(qp, primary_address_path.ack_timeout), rnr_retries = QPC(qp, rnr_retry);

	if (outcome == NO_ANSWER && qp->work.timeouts <= QPC(qp, retry_count)) {
		qp->work.awaits_ack = true;
		resend_at(adapter->model, qp,
			  timeout ? now_ns() + (TIMEOUT_UNIT_NS << timeout) : NEVER);
		return true;
	}
	if (outcome != RECEIVER_NOT_READY)
		return false;
	qp_count(adapter, qp, "rnr_nak_retry_err", 1);
	if (rnr_retries != ENDLESS_RNR_RETRIES && qp->work.rnr_naks++ == rnr_retries)
		return false;
	resend_at(adapter->model, qp, now_ns() + NS_PER_MS);
	return true;
}

static void count_failure(struct adapter *adapter, struct object *qp, enum outcome outcome)
{
	static const struct {
		enum outcome outcome;
		const char *counter;
	} counters[] = {
		{ FLUSHED, "req_cqe_flush_error" },
		{ INVALID_REQUEST, "req_remote_invalid_request" },
		{ REMOTE_ACCESS_ERROR, "req_remote_access_errors" },
		{ NO_ANSWER, "req_transport_retries_exceeded" },
		{ RECEIVER_NOT_READY, "req_rnr_retries_exceeded" },
	};

	qp_count(adapter, qp, "req_cqe_error", 1);
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
		if (counters[i].outcome == outcome)
			qp_count(adapter, qp, counters[i].counter, 1);
}

static void run_qp(struct adapter *adapter, struct object *qp)
{
	while (!qp->work.resend_ns && !QPC(qp, no_sq) && QPC(qp, state) >= QP_RTS &&
	       qp->work.sent != posted(adapter, qp, RECORD_SENDS)) {
		u8 copy[WQE_BYTES], cqe[CQE_BYTES] = {};
		struct bytes wqe = read_wqe(adapter, qp, receive_queue_size(qp),
					    QPC(qp, log_sq_size), copy);
		enum outcome outcome = execute(adapter, qp, wqe);

		if (waits(adapter, qp, outcome))
			return;
		qp->work.timeouts = qp->work.rnr_naks = 0;
		if (outcome)
			count_failure(adapter, qp, outcome);
		put_be(cqe + CQE_VENDOR_SYNDROME, 2, outcome);
		put_be(cqe + CQE_USER_INDEX, 3, QPC(qp, user_index));
		if (wqe.data[WQE_OPCODE] == OPCODE_READ)
			put_be(cqe + CQE_LENGTH, 4,
			       segments_length(skip(wqe, 2UL * SEGMENT_BYTES)));
		complete_send(adapter, qp, QPC(qp, cqn_snd), wqe, cqe);
		if (outcome)
			qp_enter_error(adapter, qp);
	}
}

/* A request takes its PSNs only when it is answered, so one that waits shows in the queue alone. */
void qp_update_progress(struct adapter *adapter, struct object *qp)
{
	if (QPC(qp, state) != QP_RTS || QPC(qp, no_sq))
		return;
	SET_QPC(qp, last_acked_psn, (QPC(qp, next_send_psn) - 1) & PSN_MASK);
	SET_QPC(qp, hw_sq_wqebb_counter, qp->work.sent);
	SET_QPC(qp, sw_sq_wqebb_counter, posted(adapter, qp, RECORD_SENDS));
}

/* The network interface waits for its frames and NOPs, and resets the device if they stall. */
static void run_ethernet_queue(struct adapter *adapter, struct object *sq)
{
	while (sq->work.sent != posted(adapter, sq, RECORD_SENDS)) {
		u8 copy[WQE_BYTES];
		struct bytes wqe = read_wqe(adapter, sq, 0, SQC(sq, wq.log_wq_sz), copy);

		if (copy[WQE_OPCODE] == OPCODE_SEND)
			send_frame(adapter, wqe);
		complete_send(adapter, sq, SQC(sq, cqn), wqe, (u8[CQE_BYTES]){});
	}
}

void send_doorbell(struct adapter *adapter, u32 number)
{
	struct object *qp = object_find(adapter, KIND_QP, number);
	struct object *sq = object_find(adapter, KIND_SQ, number);

	if (qp)
		run_qp(adapter, qp);
	else if (sq)
		run_ethernet_queue(adapter, sq);
}

static void resend(struct adapter *adapter, u64 now)
{
	for (struct object *qp = NULL; (qp = object_next(adapter, KIND_QP, qp));) {
		if (qp->work.resend_ns > now) {
			resend_at(adapter->model, qp, qp->work.resend_ns);
		} else if (qp->work.resend_ns) {
			qp->work.resend_ns = 0;
			run_qp(adapter, qp);
		}
	}
}

int resend_what_is_due(struct model *model)
{
	u64 now = now_ns();

	if (model->next_resend_ns && model->next_resend_ns <= now) {
		model->next_resend_ns = 0;
		for (int i = 0; i < ADAPTERS; i++)
			resend(&model->adapters[i], now);
	}
	if (!model->next_resend_ns || model->next_resend_ns == NEVER)
		return -1;
	return (int)((model->next_resend_ns - now) / NS_PER_MS + 1);
}
