// SPDX-License-Identifier: GPL-2.0-only
/*
 * What mlx5 shows and no software driver does, in mlx5's form: a UMR QP of its
 * own, on-demand-paging MRs with fault counts, and raw contexts.
 */
#include <net/netlink.h>
#include <rdma/restrack.h>

#include "rdmasim.h"

static const struct odp_region {
	const char *kind;
	u64 length, faults, invalidations, prefetches;
} odp_regions[] = {
	{ "implicit", U64_MAX, 81, 5, 0 },
	{ "explicit", SZ_1M, 256, 16, 8 },
};

static struct ib_mr *new_mr(void)
{
	return kzalloc(sizeof(struct ib_mr), GFP_KERNEL) ?: ERR_PTR(-ENOMEM);
}

static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access)
{
	return new_mr();
}

static struct ib_mr *alloc_mr(struct ib_pd *pd, enum ib_mr_type type, u32 max_sges)
{
	return new_mr();
}

/* Without this the core gives the device to no user-facing client, ib_umad included. */
static struct ib_mr *reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
				 struct ib_udata *udata)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static int dereg_mr(struct ib_mr *mr, struct ib_udata *udata)
{
	kfree(mr);
	return 0;
}

static const struct odp_region *odp_region_of(struct ib_mr *mr)
{
	for (size_t i = 0; i < ARRAY_SIZE(odp_regions); i++)
		if (to_sim(mr->device)->details.odp[i] == mr)
			return &odp_regions[i];
	return NULL;
}

static int end_nest(struct sk_buff *message, struct nlattr *nest, bool failed)
{
	if (failed) {
		nla_nest_cancel(message, nest);
		return -EMSGSIZE;
	}
	nla_nest_end(message, nest);
	return 0;
}

static int fill_res_mr_entry(struct sk_buff *message, struct ib_mr *mr)
{
	const struct odp_region *region = odp_region_of(mr);
	struct nlattr *nest;

	if (!region)
		return 0;
	nest = nla_nest_start(message, RDMA_NLDEV_ATTR_DRIVER);
	return end_nest(message, nest,
			!nest || rdma_nl_put_driver_string(message, "odp", region->kind));
}

static int fill_stat_mr_entry(struct sk_buff *message, struct ib_mr *mr)
{
	const struct odp_region *region = odp_region_of(mr);
	struct nlattr *nest;
	bool failed;

	if (!region)
		return 0;
	nest = nla_nest_start(message, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS);
	failed = !nest || rdma_nl_stat_hwcounter_entry(message, "page_faults", region->faults) ||
		 rdma_nl_stat_hwcounter_entry(message, "page_invalidations",
					      region->invalidations) ||
		 rdma_nl_stat_hwcounter_entry(message, "page_prefetch", region->prefetches);
	return end_nest(message, nest, failed);
}

/* The second type attribute replaces the core's, which has only the type's low 8 bits. */
static int fill_res_qp_entry(struct sk_buff *message, struct ib_qp *qp)
{
	if (qp->qp_type != SIM_QPT_REG_UMR)
		return 0;
	return nla_put_string(message, RDMA_NLDEV_ATTR_RES_SUBTYPE, "REG_UMR") ?:
		       nla_put_u8(message, RDMA_NLDEV_ATTR_RES_TYPE, IB_QPT_DRIVER);
}

/* A letter for the kind, then the object's number. */
static int put_raw(struct sk_buff *message, char kind, u32 number)
{
	const u8 context[] = { kind, number >> 16, number >> 8, number };

	return nla_put(message, RDMA_NLDEV_ATTR_RES_RAW, sizeof(context), context);
}

static int fill_res_qp_entry_raw(struct sk_buff *message, struct ib_qp *qp)
{
	return put_raw(message, 'Q', qp->qp_num);
}

static int fill_res_cq_entry_raw(struct sk_buff *message, struct ib_cq *cq)
{
	return put_raw(message, 'C', cq->res.id);
}

static int fill_res_mr_entry_raw(struct sk_buff *message, struct ib_mr *mr)
{
	return put_raw(message, 'M', mr->res.id);
}

const struct ib_device_ops sim_detail_ops = {
	.alloc_mr = alloc_mr,
	.dereg_mr = dereg_mr,
	.fill_res_cq_entry_raw = fill_res_cq_entry_raw,
	.fill_res_mr_entry = fill_res_mr_entry,
	.fill_res_mr_entry_raw = fill_res_mr_entry_raw,
	.fill_res_qp_entry = fill_res_qp_entry,
	.fill_res_qp_entry_raw = fill_res_qp_entry_raw,
	.fill_stat_mr_entry = fill_stat_mr_entry,
	.get_dma_mr = get_dma_mr,
	.reg_user_mr = reg_user_mr,
};

static int create_umr_qp(struct sim_details *details)
{
	struct ib_qp_attr ready = { .qp_state = IB_QPS_RTS };
	struct ib_qp_init_attr init = {
		.send_cq = details->cq,
		.recv_cq = details->cq,
		.qp_type = SIM_QPT_REG_UMR,
		.port_num = SIM_PORT,
	};

	details->umr_qp = ib_create_qp(details->pd, &init);
	if (IS_ERR(details->umr_qp))
		return PTR_ERR(details->umr_qp);
	return ib_modify_qp(details->umr_qp, &ready, IB_QP_STATE);
}

/* Call sim_details_destroy() even if this fails. */
int sim_details_create(struct sim_adapter *sim)
{
	struct sim_details *details = &sim->details;

	details->pd = ib_alloc_pd(&sim->ibdev, 0);
	if (IS_ERR(details->pd))
		return PTR_ERR(details->pd);
	details->cq = ib_alloc_cq(&sim->ibdev, NULL, 128, 0, IB_POLL_SOFTIRQ);
	if (IS_ERR(details->cq))
		return PTR_ERR(details->cq);

	for (size_t i = 0; i < ARRAY_SIZE(odp_regions); i++) {
		details->odp[i] = ib_alloc_mr(details->pd, IB_MR_TYPE_MEM_REG, 1);
		if (IS_ERR(details->odp[i]))
			return PTR_ERR(details->odp[i]);
		details->odp[i]->length = odp_regions[i].length;
	}
	return create_umr_qp(details);
}

void sim_details_destroy(struct sim_adapter *sim)
{
	struct sim_details *details = &sim->details;

	if (!IS_ERR_OR_NULL(details->umr_qp))
		ib_destroy_qp(details->umr_qp);
	for (size_t i = 0; i < ARRAY_SIZE(odp_regions); i++)
		if (!IS_ERR_OR_NULL(details->odp[i]))
			ib_dereg_mr(details->odp[i]);
	if (!IS_ERR_OR_NULL(details->cq))
		ib_free_cq(details->cq);
	if (!IS_ERR_OR_NULL(details->pd))
		ib_dealloc_pd(details->pd);
}
