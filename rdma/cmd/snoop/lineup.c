// SPDX-License-Identifier: GPL-2.0-only
#include "base/memory.h"
#include "cmd/snoop/lineup.h"
#include "mad/header.h"

static struct waiting *at(struct lineup *lineup, size_t place)
{
	return &lineup->ring[(lineup->first + place) % LINEUP_LENGTH];
}

struct mad_record *lineup_take(struct lineup *lineup, uint64_t now_ns)
{
	const struct waiting *oldest = at(lineup, 0);

	if (!lineup->count || oldest->due_ns > now_ns)
		return NULL;
	lineup->first++;
	lineup->count--;
	return oldest->record;
}

/* Only the records move, so that the places stay in the order in which they fall due. */
struct mad_record *lineup_add(struct lineup *lineup, const struct mad_record *record)
{
	struct mad_record *oldest = lineup->count == LINEUP_LENGTH ?
					    lineup_take(lineup, UINT64_MAX) :
					    NULL;
	size_t place = lineup->count++;

	at(lineup, place)->due_ns = 0;
	for (; place && at(lineup, place - 1)->record->time_ns > record->time_ns; place--)
		at(lineup, place)->record = at(lineup, place - 1)->record;
	at(lineup, place)->record = copy_of(record,
					    sizeof(*record) + MAX(record->length, MAD_HEAD_SIZE));
	return oldest;
}

uint64_t lineup_schedule(struct lineup *lineup, uint64_t now_ns)
{
	for (size_t place = lineup->count; place && !at(lineup, place - 1)->due_ns; place--)
		at(lineup, place - 1)->due_ns = now_ns + LINEUP_WAIT_NS;
	return lineup->count ? at(lineup, 0)->due_ns : 0;
}
