/* SPDX-License-Identifier: GPL-2.0-only */
/* Putting the SA's tables together from their RMPP segments. */
#ifndef COLLECT_MAD_REASSEMBLY_H
#define COLLECT_MAD_REASSEMBLY_H

#include "mad/decoded.h"

#ifndef REASSEMBLY_MAX_TRANSFERS
#define REASSEMBLY_MAX_TRANSFERS 256
#define REASSEMBLY_MAX_BYTES (8 << 20)
#endif

struct reassembly *reassembly_new(void);

/* Sets decoded->table, valid until the next call, and marks resent segments. */
void reassembly_follow(struct reassembly *state, struct decoded_mad *decoded);
void reassembly_free(struct reassembly *state);

#endif
