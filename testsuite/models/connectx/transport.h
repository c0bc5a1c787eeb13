/* SPDX-License-Identifier: GPL-2.0-only */
/* The data path. A message crosses the cable whole, while the sender rings its doorbell. */
#ifndef CONNECTX_TRANSPORT_H
#define CONNECTX_TRANSPORT_H

#include "model.h"

/* A work request (WQE) is made of 16-byte segments, and a send takes whole 64-byte blocks. */
enum {
	SEGMENT_BYTES = 16,
	BLOCK_BYTES = 64,
	WQE_BYTES = 0x40 * SEGMENT_BYTES,
	WQE_OPCODE = 3,
	WQE_SEGMENTS = 7,
	WQE_FLAGS = 11,
	WQE_IMMEDIATE = 12,
	DATA_KEY = 4,
	DATA_ADDRESS = 8,
};

enum opcode {
	OPCODE_NOP = 0x00,
	OPCODE_WRITE = 0x08,
	OPCODE_WRITE_IMMEDIATE = 0x09,
	OPCODE_SEND = 0x0a,
	OPCODE_SEND_IMMEDIATE = 0x0b,
	OPCODE_READ = 0x10,
	OPCODE_COMPARE_SWAP = 0x11,
	OPCODE_FETCH_ADD = 0x12,
	OPCODE_UMR = 0x25,
};

/* struct mlx5_cqe64 and struct mlx5_err_cqe */
enum {
	CQE_CHECKSUM = 20,
	CQE_SLID = 22,
	CQE_FLAGS = 24,
	CQE_SOURCE_QP = 25,
	CQE_USER_INDEX = 33,
	CQE_IMMEDIATE = 36,
	CQE_LENGTH = 44,
	CQE_VENDOR_SYNDROME = 54,
	CQE_SYNDROME = 55,
	CQE_WQE_OPCODE = 56,
	CQE_QPN = 57,
	CQE_WQE_COUNTER = 60,
};

enum completion {
	CQE_SENT = 0,
	CQE_WRITTEN_IMMEDIATE = 1,
	CQE_RECEIVED = 2,
	CQE_RECEIVED_IMMEDIATE = 3,
	CQE_SEND_ERROR = 13,
	CQE_RECEIVE_ERROR = 14
};

/* How a request ends: the vendor's syndrome, and then the one that becomes a verbs status. */
enum outcome {
	DONE = 0,
	LOCAL_LENGTH_ERROR = 0xd701,
	LOCAL_OPERATION_ERROR = 0x6802,
	LOCAL_PROTECTION_ERROR = 0x5104,
	FLUSHED = 0xf905,
	INVALID_REQUEST = 0x8a12,
	REMOTE_ACCESS_ERROR = 0x8813,
	REMOTE_OPERATION_ERROR = 0x8914,
	/* These two are tried again before they end a request. */
	NO_ANSWER = 0x8115,
	RECEIVER_NOT_READY = 0x8716,
};

enum {
	RECORD_RECEIVES = 2,
	RECORD_SENDS = 6,
	RQ_OWN = 0,
	RQ_SHARED = 1,
	GRH_BYTES = 40,
	ATOMIC_BYTES = 8,
	PSN_MASK = 0xffffff,
};

struct bytes {
	u8 *data;
	size_t size;
};

/* Of a UD send's address vector, or of a connected QP's context. */
struct path {
	u16 lid;
	u8 sl, gid_index;
	bool has_grh;
	const u8 *gid;
	u64 mac;
	u32 qpn;
};

struct message {
	enum opcode opcode;
	struct bytes payload; /* for a read or an atomic, the room for the answer */
	u32 immediate, remote_key;
	u64 remote_address, swap_or_add, compare;
};

/* How many requests have been posted, from the queue's doorbell record. */
static inline u16 posted(struct adapter *adapter, const struct object *queue, size_t which)
{
	return get_be(guest_memory(adapter, queue->record + which, 2), 2);
}

/* A QP's buffer has its receive queue first, if it has one of its own. */
static inline size_t receive_queue_size(const struct object *qp)
{
	return QPC(qp, rq_type) != RQ_OWN ?
		       0 :
		       (size_t)SEGMENT_BYTES << QPC(qp, log_rq_stride) << QPC(qp, log_rq_size);
}

static inline bool can_receive(const struct object *qp)
{
	return qp && (QPC(qp, state) == QP_RTR || QPC(qp, state) == QP_RTS);
}

/* keys.c */
enum access {
	LOCAL_READ,
	LOCAL_WRITE,
	REMOTE_READ,
	REMOTE_WRITE,
	REMOTE_ATOMIC_READ,
	REMOTE_ATOMIC_WRITE,
};

/* Copies between @bytes and the memory behind a key. False if the key does not allow it. */
bool key_copy(struct adapter *adapter, u32 key, u64 address, struct bytes bytes,
	      enum access access);
enum outcome key_update(struct adapter *adapter, struct bytes wqe);

/* The data that a list of segments names. The caller frees what gather() gives. */
size_t segments_length(struct bytes segments);
enum outcome gather(struct adapter *adapter, struct bytes segments, struct bytes *payload);
enum outcome scatter(struct adapter *adapter, struct bytes segments, struct bytes payload);

/* wire.c */
struct path path_of_qp(const struct object *qp);
struct adapter *destination(struct adapter *from, const struct path *path);
bool is_ipv4(const u8 *gid);

/* Counts a message's packets, of which the first has @extension more header, and returns how many. */
u32 count_packets(struct adapter *from, const struct object *qp, const struct path *path,
		  size_t extension, size_t size);

/* responder.c */
enum outcome receive_message(struct adapter *adapter, struct object *qp, enum completion completion,
			     struct bytes payload, u8 cqe[CQE_BYTES]);
enum outcome respond(struct adapter *adapter, struct object *qp, const struct message *message);

/* connected.c and datagrams.c */
enum outcome send_connected(struct adapter *adapter, struct object *qp, struct bytes wqe);
enum outcome send_datagram(struct adapter *adapter, struct object *qp, struct bytes wqe);

/* ethernet.c */
u16 internet_sum(struct bytes bytes);
void send_frame(struct adapter *adapter, struct bytes wqe);

static inline struct bytes skip(struct bytes bytes, size_t count)
{
	count = MIN(count, bytes.size);
	return (struct bytes){ bytes.data + count, bytes.size - count };
}

#endif
