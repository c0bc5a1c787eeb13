/* SPDX-License-Identifier: GPL-2.0-only */
/* The kinds of object that the kernel lists, and how to ask for each. */
#ifndef KERNEL_OBJECTS_H
#define KERNEL_OBJECTS_H

#include "base/util.h"

#define QP_TYPE_DRIVER 0xff

struct object_kind {
	const char *plural;	/* for messages */
	const char *counted_as; /* in the summary */
	unsigned int command;
	unsigned int raw_command; /* for -r, if the kind has one */
	unsigned int statistic;	  /* the object of a STAT_GET */
	unsigned int table;	  /* the attribute that holds a dump's entries */
	unsigned int id;	  /* the attribute by which the kernel finds one object */
	unsigned int number;	  /* without that, one that tells them apart */
	uint32_t first_unique_id;
	unsigned int inner_nest; /* one whose attributes count as the entry's own */
	bool per_port;
	bool comes_in_parts; /* see struct counter_qps */
};

extern const struct object_kind qp_kind, cm_id_kind, cq_kind, mr_kind, pd_kind, ctx_kind, srq_kind,
	frmr_pool_kind, mr_counter_kind, qp_counter_kind;

#endif
