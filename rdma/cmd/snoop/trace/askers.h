/* SPDX-License-Identifier: GPL-2.0-only */
/* The trace cannot see where a send goes. But a reply goes to whoever began its transaction. */
#ifndef SNOOP_TRACE_ASKERS_H
#define SNOOP_TRACE_ASKERS_H

#include "base/util.h"
#include "mad/record.h"

/* All zero, it is empty. A newcomer takes the slot. */
struct askers {
	struct asker {
		uint64_t key;
		struct mad_address peer, own;
		bool is_ambiguous; /* two peers have used the same transaction ID */
	} slots[4096];
};

/* Takes note of a received MAD's GIDs, and gives them to a sent one that answers it. */
void askers_follow(struct askers *askers, struct mad_record *record);

#endif
