// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "collect/mad/reassembly.h"
#include "mad/header.h"
#include "print/diag.h"

struct transfer {
	uint64_t touched;
	uint32_t segments; /* taken so far, in order */
	bool is_open;
	uint8_t *bytes;
	size_t length, capacity;
};

struct reassembly {
	/* Finished ones stay, without their bytes, so that a resent segment is known as such. */
	struct transfer transfers[REASSEMBLY_MAX_TRANSFERS];
	uint64_t keys[REASSEMBLY_MAX_TRANSFERS]; /* apart, for a quick search */
	struct transfer *completed;
	size_t total_capacity;
	uint64_t clock;
	size_t turn;
	bool has_overflowed;
};

static void finish(struct reassembly *state, struct transfer *transfer)
{
	state->total_capacity -= transfer->capacity;
	free(transfer->bytes);
	transfer->bytes = NULL;
	transfer->length = transfer->capacity = 0;
	transfer->is_open = false;
}

static void abandon(struct reassembly *state, struct transfer *transfer)
{
	finish(state, transfer);
	if (!state->has_overflowed)
		notice("Warning: at most %d tables and %d MiB are reassembled at a time; some tables "
		       "will show only as segments.",
		       REASSEMBLY_MAX_TRANSFERS, REASSEMBLY_MAX_BYTES >> 20);
	state->has_overflowed = true;
}

static struct transfer *find_transfer(struct reassembly *state, uint64_t key)
{
	size_t latest = (state->turn - 1) % ARRAY_SIZE(state->keys);

	if (state->keys[latest] == key)
		return &state->transfers[latest];
#pragma GCC unroll 8
	for (size_t i = 0; i < ARRAY_SIZE(state->keys); i++)
		if (state->keys[i] == key)
			return &state->transfers[i];
	return NULL;
}

/* Places are taken in turn, so the next finished one is old. Failing that, the stalest goes. */
static struct transfer *make_room(struct reassembly *state)
{
	struct transfer *stalest = state->transfers;

	for (size_t i = 0; i < ARRAY_SIZE(state->transfers); i++) {
		struct transfer *next =
			&state->transfers[state->turn++ % ARRAY_SIZE(state->transfers)];

		if (!next->is_open)
			return next;
		if (next->touched < stalest->touched)
			stalest = next;
	}
	abandon(state, stalest);
	return stalest;
}

static bool add_piece(struct reassembly *state, struct transfer *transfer,
		      const struct mad_part *piece)
{
	size_t needed = transfer->length + piece->length;

	if (needed > transfer->capacity || !transfer->bytes) {
		size_t room = REASSEMBLY_MAX_BYTES - (state->total_capacity - transfer->capacity);
		size_t capacity = MIN(needed + needed / 2, room);

		if (capacity < needed) {
			abandon(state, transfer);
			return false;
		}
		transfer->bytes = resize_array(transfer->bytes, capacity, 1);
		state->total_capacity += capacity - transfer->capacity;
		transfer->capacity = capacity;
	}
	memcpy(transfer->bytes + transfer->length, piece->bytes, piece->length);
	transfer->length = needed;
	return true;
}

static void take_segment(struct reassembly *state, struct decoded_mad *decoded, uint64_t key)
{
	const struct mad_dissection *parts = &decoded->parts;
	struct transfer *transfer = find_transfer(state, key);

	if (parts->rmpp.first && parts->rmpp.segment == 1) {
		transfer = transfer ?: make_room(state);
		finish(state, transfer);
		state->keys[transfer - state->transfers] = key;
		transfer->segments = 0;
		transfer->is_open = true;
	}
	if (!transfer)
		return;
	transfer->touched = ++state->clock;

	if (parts->rmpp.segment <= transfer->segments)
		decoded->exchange.is_resend = true;
	/* One that comes early will be sent again. */
	if (!transfer->is_open || parts->rmpp.segment != transfer->segments + 1 ||
	    parts->is_truncated || !add_piece(state, transfer, &parts->payload))
		return;
	transfer->segments++;

	if (parts->rmpp.last) {
		decoded->has_table = true;
		decoded->table = transfer->bytes;
		decoded->table_length = transfer->length;
		state->completed = transfer;
	}
}

static void end_transfer(struct reassembly *state, uint64_t key)
{
	struct transfer *transfer = find_transfer(state, key);

	if (transfer)
		finish(state, transfer);
}

void reassembly_follow(struct reassembly *state, struct decoded_mad *decoded)
{
	const struct mad_dissection *parts = &decoded->parts;
	uint64_t tid = mad_tid(decoded->record->data);

	if (state->completed)
		finish(state, state->completed);
	state->completed = NULL;

	if (parts->rmpp.type == RMPP_STOP || parts->rmpp.type == RMPP_ABORT) {
		end_transfer(state, hash_mix(mad_receiver(decoded), tid));
		end_transfer(state, hash_mix(mad_sender(decoded), tid));
	} else if (!parts->is_table || decoded->record->origin.event != MAD_EVENT_MAD) {
		return;
	} else if (parts->rmpp.first && parts->rmpp.last) {
		decoded->has_table = !parts->is_truncated;
		decoded->table = parts->payload.bytes;
		decoded->table_length = parts->payload.length;
	} else {
		take_segment(state, decoded, hash_mix(mad_receiver(decoded), tid));
	}
}

struct reassembly *reassembly_new(void)
{
	return zeroed(sizeof(struct reassembly));
}

void reassembly_free(struct reassembly *state)
{
	for (size_t i = 0; i < ARRAY_SIZE(state->transfers); i++)
		finish(state, &state->transfers[i]);
	free(state);
}
