// SPDX-License-Identifier: GPL-2.0-only
#include "base/bytes.h"
#include "mad/address.h"
#include "mad/decoded.h"

/* Our own address is left out, because it is not always known. */
static uint64_t party(const struct mad_record *record, const struct mad_address *address,
		      bool is_us)
{
	uint64_t link = (uint64_t)record->origin.device_index << 32 | record->origin.port;

	return hash_mix(hash_mix(1, link), is_us ? 0 : address_hash(address) | 1);
}

uint64_t mad_sender(const struct decoded_mad *decoded)
{
	const struct mad_record *record = decoded->record;

	return party(record, &record->source, record->origin.direction == MAD_TX);
}

uint64_t mad_receiver(const struct decoded_mad *decoded)
{
	const struct mad_record *record = decoded->record;

	return party(record, &record->destination, record->origin.direction == MAD_RX);
}
