// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/umad_cm.h>
#include <string.h>

#include "base/bytes.h"
#include "collect/mad/trace/requesters.h"
#include "mad/header.h"

static bool is_reply(const uint8_t *mad)
{
	uint16_t attr = mad_attr(mad);

	if (mad_class(mad) != MAD_CLASS_CM)
		return mad_method(mad) & UMAD_METHOD_RESP_MASK;
	return attr != UMAD_CM_ATTR_REQ && attr != UMAD_CM_ATTR_DREQ && attr != UMAD_CM_ATTR_LAP &&
	       attr != UMAD_CM_ATTR_SIDR_REQ;
}

static void take_gid(struct mad_address *address, const struct mad_address *known)
{
	memcpy(address->gid, known->gid, sizeof(address->gid));
	address->has_gid = true;
}

void requesters_follow(struct requesters *requesters, struct mad_record *record)
{
	uint64_t link = (uint64_t)record->origin.device_index << 32 | record->origin.port;
	uint64_t key = hash_mix(hash_mix(mad_class(record->data), link), mad_tid(record->data));
	struct requester *requester = &requesters->slots[key % ARRAY_SIZE(requesters->slots)];
	bool is_known = requester->key == key && requester->peer.has_gid;

	if (record->origin.direction == MAD_RX && !is_known) {
		*requester = (struct requester){ key, record->source, record->destination, false };
	} else if (record->origin.direction == MAD_RX) {
		requester->is_ambiguous |= memcmp(&requester->peer, &record->source,
						  sizeof(requester->peer)) != 0;
	} else if (is_known && !requester->is_ambiguous && is_reply(record->data)) {
		take_gid(&record->destination, &requester->peer);
		take_gid(&record->source, &requester->own);
	}
}
