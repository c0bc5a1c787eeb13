// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/umad_sm.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "mad/address.h"
#include "mad/header.h"
#include "mad/peer.h"

/* The path starts at whoever asks, so it says nothing of a peer that asks us. */
static bool goes_by_path(const struct decoded_mad *decoded, const struct mad_address *address)
{
	const struct mad_record *record = decoded->record;
	uint8_t as_responder = decoded->parts.is_response ? MAD_TX : MAD_RX;

	return mad_class(record->data) == MAD_CLASS_SMP_DIRECTED &&
	       mad_base_version(record->data) == UMAD_BASE_VERSION && record->length >= MAD_SIZE &&
	       record->origin.direction != as_responder &&
	       (!address->has_lid || address->lid == MAD_PERMISSIVE_LID);
}

struct peer peer_of(const struct decoded_mad *decoded, bool wants_source)
{
	const struct mad_record *record = decoded->record;
	uint8_t direction = record->origin.direction;
	bool is_source = direction == MAD_PASSING ? wants_source : direction == MAD_RX;
	struct peer peer = { .address = is_source ? record->source : record->destination };

	if (goes_by_path(decoded, &peer.address)) {
		peer.hops = record->data + offsetof(struct umad_smp, initial_path) + 1;
		peer.hop_count = MIN(record->data[offsetof(struct umad_smp, hop_cnt)],
				     UMAD_SMP_MAX_HOPS - 1);
	}
	return peer;
}

uint64_t peer_hash(const struct peer *peer)
{
	uint64_t hash = hash_mix(2, peer->hop_count);

	if (!peer->hops)
		return address_hash(&peer->address);
	for (size_t i = 0; i < peer->hop_count; i++)
		hash = hash_mix(hash, peer->hops[i]);
	return hash;
}

const char *peer_text(char text[PEER_TEXT_SIZE], const struct peer *peer)
{
	char *end;

	if (!peer->hops)
		return address_text(text, &peer->address);
	end = stpcpy(text, PEER_PATH_PREFIX "0");
	for (size_t i = 0; i < peer->hop_count; i++)
		end += sprintf(end, ",%u", peer->hops[i]);
	return text;
}
