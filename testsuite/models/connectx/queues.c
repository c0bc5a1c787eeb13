// SPDX-License-Identifier: GPL-2.0-only
/* The queues that the adapter writes: events (EQs) and completions (CQs). */
#include <string.h>

#include "model.h"

#define EQC(eq, member) GET(create_eq_in, (eq)->in, eq_context_entry.member)
#define CQC(cq, member) GET(create_cq_in, (cq)->in, cq_context.member)

/* struct mlx5_eqe */
enum {
	EQE_TYPE = 1,
	EQE_SUBTYPE = 3,
	EQE_DATA = 32,
	EQE_BYTES = 64,
	COMPLETION_CQN = 24
};

/* The last bit flips with each lap, and hands the entry over, so it is written last. */
static void produce(struct object *queue, u64 log_size, u8 *slot, const u8 entry[64])
{
	memcpy(slot, entry, 63);
	__atomic_store_n(slot + 63, entry[63] | (queue->queue.produced++ >> log_size & 1),
			 __ATOMIC_RELEASE);
}

/* An armed queue that has entries fires once. */
static bool fires(struct object *queue)
{
	if (!queue->queue.armed || !((queue->queue.produced - queue->queue.consumed) & 0xffffff))
		return false;
	queue->queue.armed = false;
	return true;
}

static void post_event(struct adapter *adapter, struct object *eq, enum event event, u8 subtype,
		       const u8 data[EVENT_BYTES])
{
	u8 eqe[EQE_BYTES] = { [EQE_TYPE] = event, [EQE_SUBTYPE] = subtype };
	size_t index = eq->queue.produced % BIT(EQC(eq, log_eq_size));

	memcpy(eqe + EQE_DATA, data, EVENT_BYTES);
	produce(eq, EQC(eq, log_eq_size),
		buffer_at(adapter, &eq->buffer, index * EQE_BYTES, EQE_BYTES), eqe);
	if (fires(eq))
		interrupt(adapter, EQC(eq, intr));
}

struct object *event_queue(struct adapter *adapter, enum event event)
{
	struct object *eq = NULL;

	do
		eq = object_next(adapter, KIND_EQ, eq);
	while (eq && !(GET(create_eq_in, eq->in, event_bitmask[0]) & BIT(event)));
	return eq;
}

void raise_event(struct adapter *adapter, enum event event, u8 subtype, const u8 data[EVENT_BYTES])
{
	struct object *eq = event_queue(adapter, event);

	if (eq)
		post_event(adapter, eq, event, subtype, data);
}

/* A doorbell has no reply, and may race with the end of its queue. */
void event_doorbell(struct adapter *adapter, u32 eqn, u32 consumed, bool arm)
{
	struct object *eq = object_find(adapter, KIND_EQ, eqn);

	if (!eq)
		return;
	eq->queue.consumed = consumed;
	eq->queue.armed |= arm;
	if (fires(eq))
		interrupt(adapter, EQC(eq, intr));
}

static void notify(struct adapter *adapter, struct object *cq)
{
	struct object *eq = cq->uses[0];
	u8 data[EVENT_BYTES] = {};

	put_be(data + COMPLETION_CQN, 4, cq->id);
	if (eq && fires(cq))
		post_event(adapter, eq, EVENT_COMPLETION, 0, data);
}

void post_completion(struct adapter *adapter, u64 cqn, u8 opcode, u8 cqe[CQE_BYTES])
{
	struct object *cq = object_named(adapter, KIND_CQ, cqn);
	size_t stride, index;

	if (!cq)
		return;
	/* A longer entry has these bytes at its end. */
	stride = (size_t)CQE_BYTES << CQC(cq, cqe_sz);
	index = cq->queue.produced % BIT(CQC(cq, log_cq_size));
	cqe[CQE_BYTES - 1] = opcode << 4;
	produce(cq, CQC(cq, log_cq_size),
		buffer_at(adapter, &cq->buffer, (index + 1) * stride - CQE_BYTES, CQE_BYTES), cqe);
	notify(adapter, cq);
}

void completion_doorbell(struct adapter *adapter, u32 cqn, u32 consumed)
{
	struct object *cq = object_find(adapter, KIND_CQ, cqn);

	if (!cq)
		return;
	cq->queue.consumed = consumed;
	cq->queue.armed = true;
	notify(adapter, cq);
}
