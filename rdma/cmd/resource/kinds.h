/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef RESOURCE_KINDS_H
#define RESOURCE_KINDS_H

#include "table/listing.h"

extern const struct kind qp_kind, cm_id_kind, cq_kind, mr_kind, pd_kind, ctx_kind, srq_kind;
extern const struct kind frmr_pool_kind, owner_kind;

/* rdma resource set frmr_pools dev DEV: reads the rest. */
int frmr_pools_set(const struct scope *scope, struct args *args);

#endif
