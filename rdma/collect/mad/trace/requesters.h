/* SPDX-License-Identifier: GPL-2.0-only */
/* The trace cannot see where a send goes. But a reply goes to whoever began its transaction. */
#ifndef COLLECT_MAD_TRACE_REQUESTERS_H
#define COLLECT_MAD_TRACE_REQUESTERS_H

#include "base/util.h"
#include "mad/record.h"

/* All zero, it is empty. A newcomer takes the slot. */
struct requesters {
	struct requester {
		uint64_t key;
		struct mad_address peer, own;
		bool is_ambiguous; /* two peers have used the same transaction ID */
	} slots[4096];
};

/* Takes note of a received MAD's GIDs, and gives them to a sent one that answers it. */
void requesters_follow(struct requesters *requesters, struct mad_record *record);

#endif
