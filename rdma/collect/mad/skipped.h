/* SPDX-License-Identifier: GPL-2.0-only */
/* The packets of a file that were no MADs, and what to say of them. */
#ifndef COLLECT_MAD_SKIPPED_H
#define COLLECT_MAD_SKIPPED_H

#include "mad/frame.h"

/* All zero, it is empty. */
struct skipped {
	struct skipped_kind {
		uint64_t count;
		struct clue clue; /* that of the majority, if there is one */
		uint64_t clue_lead;
	} kinds[VERDICTS];
	char reason[VERDICTS * 128];
};

void skipped_add(struct skipped *skipped, enum verdict verdict, struct clue clue);

/* For a file without any MAD. NULL if it had no packets either. */
const char *skipped_reason(struct skipped *skipped);

/* For a file with MADs: warns of the packets that may have hidden more. */
void skipped_warn(struct skipped *skipped);

#endif
