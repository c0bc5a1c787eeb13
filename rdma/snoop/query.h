/* SPDX-License-Identifier: GPL-2.0-only */
/* The words of rdma snoop mad. */
#ifndef SNOOP_QUERY_H
#define SNOOP_QUERY_H

#include "mad/filter.h"
#include "scope.h"

enum via {
	VIA_ANY,
	VIA_NETLINK,
	VIA_BPF,
};

struct query {
	struct scope scope;
	struct mad_filter filter; /* but for the link, which only the kernel can resolve */
	enum via via;
	uint64_t count;	      /* 0 for no limit */
	uint64_t duration_ns; /* likewise */
};

int query_parse(struct query *query, struct args *args);

#endif
