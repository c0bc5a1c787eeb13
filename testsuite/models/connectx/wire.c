// SPDX-License-Identifier: GPL-2.0-only
/* Work queues and the cable. Every send completes, but only a MAD arrives anywhere. */
#include <string.h>

#include "model.h"

#define SQC(sq, member) GET(create_sq_in, (sq)->in, ctx.member)

/* A work request (WQE) is made of 16-byte segments, and takes whole 64-byte blocks. */
enum {
	SEGMENT_BYTES = 16,
	BLOCK_BYTES = 64,
	WQE_OPCODE = 3,
	WQE_SEGMENTS = 7,
	WQE_FLAGS = 11,
	WQE_SIGNALLED = 0x8,
	WQE_SL = 28,
	WQE_DLID = 30,
	WQE_DATAGRAM_DATA = 64,
	WQE_OPCODE_SEND = 0x0a,
	DATA_ADDRESS = 8,
};

/* struct mlx5_cqe64 and struct mlx5_err_cqe */
enum {
	CQE_SLID = 22,
	CQE_SL = 24,
	CQE_SOURCE_QP = 25,
	CQE_USER_INDEX = 33,
	CQE_PKEY = 38,
	CQE_LENGTH = 44,
	CQE_SYNDROME = 55,
	CQE_WQE_OPCODE = 56,
	CQE_QPN = 57,
	CQE_WQE_COUNTER = 60,
	SYNDROME_FLUSHED = 5,
};

enum {
	CQE_SENT = 0,
	CQE_RECEIVED = 2,
	CQE_SEND_ERROR = 13,
	CQE_RECEIVE_ERROR = 14
};
enum {
	MAD_CLASS = 1,
	MAD_METHOD = 3
};
enum {
	CLASS_PERFORMANCE = 0x04,
	METHOD_GET = 0x01,
	METHOD_GET_RESPONSE = 0x81
};
enum {
	RECORD_RECEIVES = 2,
	RECORD_SENDS = 6,
	GRH_BYTES = 40,
	PERMISSIVE_LID = 0xffff
};

struct datagram {
	unsigned int qp;
	u16 slid, dlid;
	u8 sl, mad[MAD_BYTES];
};

/* How many requests the driver has posted, from the queue's doorbell record. */
static u16 posted(struct adapter *adapter, u64 record, size_t which)
{
	return get_be(guest_memory(adapter, record + which, 2), 2);
}

static size_t segments_of(const u8 *wqe)
{
	return wqe[WQE_SEGMENTS] & 0x3f ?: 1;
}

static size_t blocks_of(const u8 *wqe)
{
	return (segments_of(wqe) * SEGMENT_BYTES + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

static size_t receive_stride(const struct object *qp)
{
	return (size_t)SEGMENT_BYTES << QPC(qp, log_rq_stride);
}

/* A QP's buffer has its receive queue first, if it has one of its own. */
static size_t receive_queue_size(const struct object *qp)
{
	return QPC(qp, rq_type) ? 0 : receive_stride(qp) << QPC(qp, log_rq_size);
}

static u8 *buffer_at(struct adapter *adapter, const struct object *qp, size_t offset, size_t size)
{
	return queue_entry(adapter, PART(create_qp_in, qp->in, pas), QPC(qp, log_page_size), offset,
			   size);
}

static bool has_receive(struct adapter *adapter, const struct object *qp)
{
	return receive_queue_size(qp) &&
	       qp->work.received != posted(adapter, QPC(qp, dbr_addr), RECORD_RECEIVES);
}

static void complete_receive(struct adapter *adapter, struct object *qp, u8 opcode, u8 *cqe)
{
	put_be(cqe + CQE_USER_INDEX, 3, QPC(qp, user_index));
	put_be(cqe + CQE_QPN, 3, qp->id);
	put_be(cqe + CQE_WQE_COUNTER, 2, qp->work.received++);
	post_completion(adapter, QPC(qp, cqn_rcv), opcode, cqe);
}

void flush_receives(struct adapter *adapter, struct object *qp)
{
	while (has_receive(adapter, qp))
		complete_receive(adapter, qp, CQE_RECEIVE_ERROR,
				 (u8[CQE_BYTES]){ [CQE_SYNDROME] = SYNDROME_FLUSHED });
}

/* The kernel's MAD buffers are named by physical address, so no key is looked up. */
static void deliver(struct adapter *adapter, const struct datagram *datagram)
{
	struct object *qp = object_find(adapter, KIND_QP, adapter->special_qps[datagram->qp]);
	size_t queue_size = qp ? receive_queue_size(qp) : 0;
	u8 cqe[CQE_BYTES] = { [CQE_SL] = datagram->sl };
	const u8 *wqe;

	if (!qp || (QPC(qp, state) != QP_RTR && QPC(qp, state) != QP_RTS) || !queue_size ||
	    !has_receive(adapter, qp))
		return;
	wqe = buffer_at(adapter, qp, qp->work.received * receive_stride(qp) % queue_size,
			SEGMENT_BYTES);
	memcpy(guest_memory(adapter, get_be(wqe + DATA_ADDRESS, 8) + GRH_BYTES, MAD_BYTES),
	       datagram->mad, MAD_BYTES);
	put_be(cqe + CQE_SLID, 2, datagram->slid);
	put_be(cqe + CQE_SOURCE_QP, 3, datagram->qp);
	put_be(cqe + CQE_PKEY, 2, 0xffff);
	put_be(cqe + CQE_LENGTH, 4, GRH_BYTES + MAD_BYTES);
	complete_receive(adapter, qp, CQE_RECEIVED, cqe);
}

static struct adapter *destination(struct adapter *from, u16 dlid)
{
	struct adapter *peer = &from->model->adapters[!from->index];

	if (dlid == sma_lid(from))
		return from;
	if (from->model->unplugged || (dlid != PERMISSIVE_LID && dlid != sma_lid(peer)))
		return NULL;
	return peer;
}

static void send_mad(struct adapter *adapter, unsigned int qp, const u8 *wqe)
{
	struct datagram datagram = { .qp = qp, .dlid = get_be(wqe + WQE_DLID, 2) };
	struct adapter *receiver = destination(adapter, datagram.dlid);
	size_t filled = 0;

	for (size_t at = WQE_DATAGRAM_DATA; at < segments_of(wqe) * SEGMENT_BYTES;
	     at += SEGMENT_BYTES) {
		size_t size = get_be(wqe + at, 4);

		if (size > MAD_BYTES - filled) {
			refuse(adapter, STATUS_BAD_PARAMETER, "a MAD is too long");
			return;
		}
		memcpy(datagram.mad + filled,
		       guest_memory(adapter, get_be(wqe + at + DATA_ADDRESS, 8), size), size);
		filled += size;
	}
	if (!receiver)
		return;
	datagram.sl = qp ? wqe[WQE_SL] & 0xf : 0;
	datagram.slid = datagram.dlid == PERMISSIVE_LID ? PERMISSIVE_LID : sma_lid(adapter);

	/* mlx5_ib leaves these to firmware; given one, it would reply with a blank header. */
	if (datagram.mad[MAD_CLASS] == CLASS_PERFORMANCE &&
	    datagram.mad[MAD_METHOD] == METHOD_GET) {
		datagram.mad[MAD_METHOD] = METHOD_GET_RESPONSE;
		datagram.slid = datagram.dlid;
		receiver = adapter;
	}
	deliver(receiver, &datagram);
}

static void complete_send(struct adapter *adapter, struct object *queue, u64 cqn, const u8 *wqe,
			  u8 *cqe)
{
	cqe[CQE_WQE_OPCODE] = wqe[WQE_OPCODE];
	put_be(cqe + CQE_QPN, 3, queue->id);
	put_be(cqe + CQE_WQE_COUNTER, 2, queue->work.sent);
	if (cqe[CQE_SYNDROME] || wqe[WQE_FLAGS] & WQE_SIGNALLED)
		post_completion(adapter, cqn, cqe[CQE_SYNDROME] ? CQE_SEND_ERROR : CQE_SENT, cqe);
	queue->work.sent += blocks_of(wqe);
}

static void run_qp(struct adapter *adapter, struct object *qp)
{
	u64 type = QPC(qp, st);
	bool carries_mads = !adapter->model->ethernet &&
			    (type == MLX5_QPC_ST_QP0 || type == MLX5_QPC_ST_QP1);

	while (qp->work.sent != posted(adapter, QPC(qp, dbr_addr), RECORD_SENDS)) {
		u8 wqe[0x40 * SEGMENT_BYTES] = {}, cqe[CQE_BYTES] = {};

		for (size_t i = 0; i < blocks_of(wqe); i++) {
			size_t block = (qp->work.sent + i) % BIT(QPC(qp, log_sq_size));

			memcpy(wqe + i * BLOCK_BYTES,
			       buffer_at(adapter, qp, receive_queue_size(qp) + block * BLOCK_BYTES,
					 BLOCK_BYTES),
			       BLOCK_BYTES);
		}
		if (QPC(qp, state) == QP_ERROR)
			cqe[CQE_SYNDROME] = SYNDROME_FLUSHED;
		else if (carries_mads && wqe[WQE_OPCODE] == WQE_OPCODE_SEND)
			send_mad(adapter, type == MLX5_QPC_ST_QP1, wqe);
		put_be(cqe + CQE_USER_INDEX, 3, QPC(qp, user_index));
		complete_send(adapter, qp, QPC(qp, cqn_snd), wqe, cqe);
	}
}

/* The network interface waits for its frames and NOPs, and resets the device if they stall. */
static void run_ethernet_queue(struct adapter *adapter, struct object *sq)
{
	while (sq->work.sent != posted(adapter, SQC(sq, wq.dbr_addr), RECORD_SENDS)) {
		size_t block = sq->work.sent % BIT(SQC(sq, wq.log_wq_sz));
		const u8 *wqe = queue_entry(adapter, PART(create_sq_in, sq->in, ctx.wq.pas),
					    SQC(sq, wq.log_wq_pg_sz), block * BLOCK_BYTES,
					    BLOCK_BYTES);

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
