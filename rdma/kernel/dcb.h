/* SPDX-License-Identifier: GPL-2.0-only */
/* An interface's priority flow control, and how its packets get their priority. */
#ifndef KERNEL_DCB_H
#define KERNEL_DCB_H

#include "base/names.h"

#define PRIORITIES 8
#define DSCPS 64

struct dcb {
	uint8_t pfc; /* a bit for each priority */
	bool trusts_dscp;
	uint8_t priority_of_dscp[DSCPS];
};

/* Returns 0 or a negative errno, which is -EOPNOTSUPP if the driver has no DCB. */
int dcb_read(struct dcb *dcb, const char *netdev);

/* Of a QP's packets. A VLAN tag has the low bits of the SL. */
static inline unsigned int dcb_priority(const struct dcb *dcb, uint8_t tclass, uint8_t sl)
{
	return dcb->trusts_dscp ? dcb->priority_of_dscp[tclass >> 2] : sl % PRIORITIES;
}

/* The priorities that have PFC, or "none". */
const char *dcb_pfc_text(struct word_list *list, const struct dcb *dcb);

#endif
