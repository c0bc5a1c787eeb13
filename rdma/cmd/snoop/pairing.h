/* SPDX-License-Identifier: GPL-2.0-only */
/* Matching replies and resends to requests, and CM messages to their connection. */
#ifndef SNOOP_PAIRING_H
#define SNOOP_PAIRING_H

#include "cmd/snoop/sighting.h"

/* Only the latest requests are remembered. */
#ifndef PAIRING_MAX_REQUESTS
#define PAIRING_MAX_REQUESTS 65536
#endif

/* For free(). */
struct pairing *pairing_new(void);

/* Fills in sighting->exchange, and gives the record the process of its request. */
void pairing_follow(struct pairing *pairing, struct sighting *sighting);

#endif
