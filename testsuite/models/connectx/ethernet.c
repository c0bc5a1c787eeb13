// SPDX-License-Identifier: GPL-2.0-only
/* The network interface's frames, as far as RoCE needs them to find its neighbours. */
#include <stdlib.h>

#include "transport.h"

#define RQC(rq, member) GET(create_rq_in, (rq)->in, ctx.member)

/* struct mlx5_wqe_eth_seg, after the control segment */
enum {
	WQE_CHECKSUMS = 20,
	WQE_INLINE_SIZE = 28,
	WQE_DATA = 32,
	WANTS_L4_CHECKSUM = 0x80,
	MAC_HEADER_BYTES = 14,
};

u16 internet_sum(struct bytes bytes)
{
	u64 sum = 0;

	for (size_t i = 0; i < bytes.size; i++)
		sum += bytes.data[i] << (i % 2 ? 0 : 8);
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return sum;
}

/* No flow table is asked: the first of the kernel's queues that has a buffer takes it. */
static void receive_frame(struct adapter *adapter, struct bytes frame)
{
	u8 cqe[CQE_BYTES] = {};
	struct object *rq = NULL;
	struct bytes segments;

	do
		rq = object_next(adapter, KIND_RQ, rq);
	while (rq &&
	       (USER_OF(rq->in) || rq->work.received == posted(adapter, rq, RECORD_RECEIVES)));
	if (!rq)
		return;
	segments.size = BIT(RQC(rq, wq.log_wq_stride));
	segments.data = buffer_at(adapter, &rq->buffer,
				  rq->work.received % BIT(RQC(rq, wq.log_wq_sz)) * segments.size,
				  segments.size);
	if (scatter(adapter, segments, frame))
		return;
	put_be(cqe + CQE_CHECKSUM, 2, internet_sum(skip(frame, MAC_HEADER_BYTES)));
	put_be(cqe + CQE_LENGTH, 4, frame.size);
	put_be(cqe + CQE_WQE_COUNTER, 2, rq->work.received++);
	post_completion(adapter, RQC(rq, cqn), CQE_RECEIVED, cqe);
}

void send_frame(struct adapter *adapter, struct bytes wqe)
{
	struct bytes frame;

	if (adapter->model->unplugged || wqe.data[WQE_CHECKSUMS] & WANTS_L4_CHECKSUM ||
	    get_be(wqe.data + WQE_INLINE_SIZE, 2))
		return;
	if (!gather(adapter, skip(wqe, WQE_DATA), &frame))
		receive_frame(other_adapter(adapter), frame);
	free(frame.data);
}
