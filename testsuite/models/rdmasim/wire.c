// SPDX-License-Identifier: GPL-2.0-only
/* The cable, and what can go wrong on it. */
#include "rdmasim.h"

#define PERMISSIVE_LID 0xffff
#define NO_BASE_VERSION 0x7f

struct packet {
	struct list_head list;
	unsigned long due;
	struct sim_adapter *to;
	struct ib_wc wc;
	u32 qp;
	struct ib_grh grh;
	struct ib_mad mad;
};

static void deliver_delayed(struct work_struct *work);

static LIST_HEAD(delayed);
static DECLARE_DELAYED_WORK(delay_work, deliver_delayed);

/* As on a real fabric, a datagram that finds no buffer is lost. */
static void deliver(struct packet *packet)
{
	struct sim_qp *qp = packet->qp < 2 ? packet->to->mad_qp[packet->qp] : NULL;
	struct sim_receive *receive;

	if (qp && qp->head != qp->tail) {
		receive = &qp->ring[qp->head++ % SIM_QUEUE_SIZE];
		memcpy(receive->buffer, &packet->grh, sizeof(packet->grh));
		memcpy(receive->buffer + sizeof(packet->grh), &packet->mad, sizeof(packet->mad));
		packet->wc.wr_cqe = receive->cqe;
		packet->wc.qp = &qp->ibqp;
		packet->to->counters[SIM_MADS_RECEIVED]++;
		sim_complete(qp->ibqp.recv_cq, &packet->wc);
	}
	kfree(packet);
}

static void deliver_delayed(struct work_struct *work)
{
	struct packet *packet, *next;
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	list_for_each_entry_safe(packet, next, &delayed, list) {
		if (time_before(jiffies, packet->due))
			continue;
		list_del(&packet->list);
		deliver(packet);
	}
	if (!list_empty(&delayed))
		schedule_delayed_work(&delay_work, 1);
	spin_unlock_irqrestore(&sim_lock, flags);
}

void sim_wire_drain(void)
{
	struct packet *packet, *next;

	cancel_delayed_work_sync(&delay_work);
	list_for_each_entry_safe(packet, next, &delayed, list)
		kfree(packet);
}

static struct sim_adapter *route(struct sim_adapter *from, u32 dlid)
{
	if (dlid == PERMISSIVE_LID || dlid == from->peer->lid)
		return from->peer;
	return dlid == from->lid ? from : NULL;
}

static void build_packet(struct packet *packet, struct ib_qp *ibqp, const struct ib_ud_wr *wr)
{
	const struct rdma_ah_attr *path = &container_of(wr->ah, struct sim_ah, ibah)->attr;
	struct sim_adapter *from = to_sim(ibqp->device);
	u32 dlid = rdma_ah_get_dlid(path);
	size_t length = 0;

	for (int i = 0; i < wr->wr.num_sge; i++) {
		const struct ib_sge *part = &wr->wr.sg_list[i];
		size_t size = min_t(size_t, part->length, sizeof(packet->mad) - length);

		memcpy((u8 *)&packet->mad + length, (void *)(uintptr_t)part->addr, size);
		length += size;
	}

	packet->to = route(from, dlid);
	packet->qp = wr->remote_qpn;
	packet->wc = (struct ib_wc){
		.opcode = IB_WC_RECV,
		.byte_len = sizeof(packet->grh) + length,
		.src_qp = ibqp->qp_num,
		.slid = dlid == PERMISSIVE_LID ? PERMISSIVE_LID : from->lid,
		.sl = rdma_ah_get_sl(path),
		.port_num = SIM_PORT,
	};
	if (rdma_ah_get_ah_flags(path) & IB_AH_GRH) {
		packet->wc.wc_flags = IB_WC_GRH;
		packet->grh.version_tclass_flow = cpu_to_be32(6 << 28);
		packet->grh.sgid = wr->ah->sgid_attr->gid;
		packet->grh.dgid = rdma_ah_read_grh(path)->dgid;
	}
}

static void transmit(struct packet *packet, const struct sim_faults *faults)
{
	struct ib_rmpp_hdr *rmpp = &((struct ib_rmpp_mad *)&packet->mad)->rmpp_hdr;

	if (faults->garble)
		packet->mad.mad_hdr.base_version = NO_BASE_VERSION;
	if (faults->status)
		packet->mad.mad_hdr.status = cpu_to_be16(faults->status);
	if (faults->abort && rmpp->rmpp_type == IB_MGMT_RMPP_TYPE_ACK) {
		rmpp->rmpp_type = IB_MGMT_RMPP_TYPE_ABORT;
		rmpp->rmpp_status = IB_MGMT_RMPP_STATUS_UNSPEC;
	}

	if (!packet->to || faults->drop || faults->fail) {
		kfree(packet);
	} else if (faults->delay_ms) {
		packet->due = jiffies + msecs_to_jiffies(faults->delay_ms);
		list_add_tail(&packet->list, &delayed);
		schedule_delayed_work(&delay_work, 1);
	} else {
		deliver(packet);
	}
}

static int send_one(struct ib_qp *ibqp, const struct ib_send_wr *wr)
{
	struct sim_adapter *sim = to_sim(ibqp->device);
	struct ib_wc wc = { .wr_cqe = wr->wr_cqe, .opcode = IB_WC_SEND, .qp = ibqp };
	struct sim_faults faults = sim->faults;
	struct packet *packet = kzalloc(sizeof(*packet), GFP_ATOMIC);

	if (!packet)
		return -ENOMEM;
	build_packet(packet, ibqp, ud_wr(wr));

	if (faults.class && faults.class != packet->mad.mad_hdr.mgmt_class)
		faults = (struct sim_faults){ 0 };
	if (faults.spare) {
		sim->faults.spare--;
		faults = (struct sim_faults){ 0 };
	}
	if (faults.refuse) {
		kfree(packet);
		return -EIO;
	}

	wc.status = faults.fail ? IB_WC_LOC_QP_OP_ERR : IB_WC_SUCCESS;
	sim->counters[SIM_MADS_SENT] += !faults.fail;
	sim_complete(ibqp->send_cq, &wc);
	transmit(packet, &faults);
	return 0;
}

static int post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr, const struct ib_send_wr **bad)
{
	unsigned long flags;
	int err = 0;

	spin_lock_irqsave(&sim_lock, flags);
	for (; wr && !err; wr = wr->next) {
		*bad = wr;
		err = send_one(ibqp, wr);
	}
	spin_unlock_irqrestore(&sim_lock, flags);
	return err;
}

const struct ib_device_ops sim_wire_ops = { .post_send = post_send };
