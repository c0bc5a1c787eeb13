/* SPDX-License-Identifier: GPL-2.0-only */
/* Matching replies and resends to requests, and CM messages to their connection. */
#ifndef COLLECT_MAD_PAIRING_H
#define COLLECT_MAD_PAIRING_H

#include "mad/decoded.h"

/* Only the latest requests are remembered. */
#ifndef PAIRING_MAX_REQUESTS
#define PAIRING_MAX_REQUESTS 65536
#endif

/* For free(). @size is a power of 2. */
struct pairing *pairing_new(size_t size);

/* Fills in decoded->exchange, and gives the record the process of its request. */
void pairing_follow(struct pairing *pairing, struct decoded_mad *decoded);

#endif
