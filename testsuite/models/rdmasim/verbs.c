// SPDX-License-Identifier: GPL-2.0-only
/* The kernel verbs that the MAD layer needs: PDs, CQs, address handles and QPs. */
#include "rdmasim.h"

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)
#define CREATE_CQ_CONTEXT struct ib_udata
#else
#define CREATE_CQ_CONTEXT struct uverbs_attr_bundle
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 17, 0)
#define REG_MR_CONTEXT struct ib_udata *udata
#else
#define REG_MR_CONTEXT struct ib_dmah *dmah, struct ib_udata *udata
#endif

static int pd_nothing_to_do(struct ib_pd *pd, struct ib_udata *udata)
{
	return 0;
}

static struct sim_cq *to_cq(struct ib_cq *ibcq)
{
	return container_of(ibcq, struct sim_cq, ibcq);
}

static int create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
		     CREATE_CQ_CONTEXT *context)
{
	if (attr->cqe > SIM_QUEUE_SIZE)
		return -EINVAL;
	ibcq->cqe = (int)attr->cqe;
	to_cq(ibcq)->ring = kvcalloc(SIM_QUEUE_SIZE, sizeof(struct ib_wc), GFP_KERNEL);
	return to_cq(ibcq)->ring ? 0 : -ENOMEM;
}

static int destroy_cq(struct ib_cq *ibcq, struct ib_udata *udata)
{
	kvfree(to_cq(ibcq)->ring);
	return 0;
}

void sim_complete(struct ib_cq *ibcq, const struct ib_wc *wc)
{
	struct sim_cq *cq = to_cq(ibcq);

	if (WARN_ON_ONCE(cq->tail - cq->head == SIM_QUEUE_SIZE))
		return;
	cq->ring[cq->tail++ % SIM_QUEUE_SIZE] = *wc;
	if (cq->armed) {
		cq->armed = false;
		ibcq->comp_handler(ibcq, ibcq->cq_context);
	}
}

static int poll_cq(struct ib_cq *ibcq, int wanted, struct ib_wc *wc)
{
	struct sim_cq *cq = to_cq(ibcq);
	unsigned long flags;
	int count = 0;

	spin_lock_irqsave(&sim_lock, flags);
	while (count < wanted && cq->head != cq->tail)
		wc[count++] = cq->ring[cq->head++ % SIM_QUEUE_SIZE];
	spin_unlock_irqrestore(&sim_lock, flags);
	return count;
}

static int req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags how)
{
	struct sim_cq *cq = to_cq(ibcq);
	unsigned long flags;
	bool missed;

	spin_lock_irqsave(&sim_lock, flags);
	cq->armed = true;
	missed = cq->head != cq->tail;
	spin_unlock_irqrestore(&sim_lock, flags);
	return missed && how & IB_CQ_REPORT_MISSED_EVENTS;
}

static int create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init, struct ib_udata *udata)
{
	struct sim_ah *ah = container_of(ibah, struct sim_ah, ibah);

	ah->attr = *init->ah_attr;
	ah->attr.grh.sgid_attr = NULL;
	return 0;
}

static int query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = container_of(ibah, struct sim_ah, ibah)->attr;
	return 0;
}

static int destroy_ah(struct ib_ah *ibah, u32 flags)
{
	return 0;
}

static struct sim_qp *to_qp(struct ib_qp *ibqp)
{
	return container_of(ibqp, struct sim_qp, ibqp);
}

static void set_mad_qp(struct ib_qp *ibqp, struct sim_qp *qp)
{
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	to_sim(ibqp->device)->mad_qp[ibqp->qp_num] = qp;
	spin_unlock_irqrestore(&sim_lock, flags);
}

static int create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *init, struct ib_udata *udata)
{
	struct sim_qp *qp = to_qp(ibqp);

	if (init->qp_type != IB_QPT_SMI && init->qp_type != IB_QPT_GSI)
		return -EOPNOTSUPP;

	ibqp->qp_num = init->qp_type == IB_QPT_GSI;
	qp->ring = kvcalloc(SIM_QUEUE_SIZE, sizeof(*qp->ring), GFP_KERNEL);
	if (!qp->ring)
		return -ENOMEM;
	set_mad_qp(ibqp, qp);
	return 0;
}

static int destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	set_mad_qp(ibqp, NULL);
	kvfree(to_qp(ibqp)->ring);
	return 0;
}

static int modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
	if (mask & IB_QP_STATE)
		to_qp(ibqp)->state = attr->qp_state;
	return 0;
}

static int query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
		    struct ib_qp_init_attr *init)
{
	*attr = (struct ib_qp_attr){ .qp_state = to_qp(ibqp)->state };
	return 0;
}

static int post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr, const struct ib_recv_wr **bad)
{
	struct sim_qp *qp = to_qp(ibqp);
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	for (; wr && qp->tail - qp->head < SIM_QUEUE_SIZE; wr = wr->next)
		qp->ring[qp->tail++ % SIM_QUEUE_SIZE] = (struct sim_receive){
			.cqe = wr->wr_cqe,
			.buffer = (void *)(uintptr_t)wr->sg_list->addr,
		};
	spin_unlock_irqrestore(&sim_lock, flags);
	*bad = wr;
	return wr ? -ENOMEM : 0;
}

static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access)
{
	return kzalloc(sizeof(struct ib_mr), GFP_KERNEL) ?: ERR_PTR(-ENOMEM);
}

/* Without this the core gives the device to no user-facing client, ib_umad included. */
static struct ib_mr *reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
				 REG_MR_CONTEXT)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static int dereg_mr(struct ib_mr *mr, struct ib_udata *udata)
{
	kfree(mr);
	return 0;
}

const struct ib_device_ops sim_verbs_ops = {
	.alloc_pd = pd_nothing_to_do,
	.create_ah = create_ah,
	.create_cq = create_cq,
	.create_qp = create_qp,
	.dealloc_pd = pd_nothing_to_do,
	.dereg_mr = dereg_mr,
	.destroy_ah = destroy_ah,
	.destroy_cq = destroy_cq,
	.destroy_qp = destroy_qp,
	.get_dma_mr = get_dma_mr,
	.modify_qp = modify_qp,
	.poll_cq = poll_cq,
	.post_recv = post_recv,
	.query_ah = query_ah,
	.query_qp = query_qp,
	.reg_user_mr = reg_user_mr,
	.req_notify_cq = req_notify_cq,

	INIT_RDMA_OBJ_SIZE(ib_ah, sim_ah, ibah),
	INIT_RDMA_OBJ_SIZE(ib_cq, sim_cq, ibcq),
	INIT_RDMA_OBJ_SIZE(ib_pd, sim_pd, ibpd),
	INIT_RDMA_OBJ_SIZE(ib_qp, sim_qp, ibqp),
};
