/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef RESOURCE_KINDS_H
#define RESOURCE_KINDS_H

#include "table/listing.h"

extern const struct listing_kind qp_listing, cm_id_listing, cq_listing, mr_listing, pd_listing,
	ctx_listing, srq_listing;
extern const struct listing_kind frmr_pool_listing, owner_listing;

/* rdma resource set frmr_pools dev DEV: reads the rest. */
int frmr_pools_set(const struct scope *scope, struct args *args);

#endif
