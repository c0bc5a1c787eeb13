/* SPDX-License-Identifier: GPL-2.0-only */
/* The other party to a MAD: an address or, for a directed route, the path that leads there. */
#ifndef MAD_PEER_H
#define MAD_PEER_H

#include "mad/address.h"
#include "mad/decoded.h"

#define PEER_PATH_PREFIX "path:"
#define PEER_TEXT_SIZE (sizeof(PEER_PATH_PREFIX) + 64 * sizeof("255"))

struct peer {
	struct mad_address address;
	const uint8_t *hops; /* NULL unless it goes by its path */
	size_t hop_count;
};

/* The far end of the link. A MAD on a wire has two, and @wants_source chooses. */
struct peer peer_of(const struct decoded_mad *decoded, bool wants_source);
uint64_t peer_hash(const struct peer *peer);

/* A path reads as smpquery -D takes it, such as path:0,1,3. */
const char *peer_text(char text[PEER_TEXT_SIZE], const struct peer *peer);

#endif
