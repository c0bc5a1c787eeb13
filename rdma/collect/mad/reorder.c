// SPDX-License-Identifier: GPL-2.0-only
#include "base/memory.h"
#include "collect/mad/mad.h"
#include "collect/mad/reorder.h"
#include "mad/header.h"

static struct waiting *at(struct reorder_queue *queue, size_t place)
{
	return &queue->ring[(queue->first + place) % REORDER_LENGTH];
}

struct mad_record *reorder_take(struct reorder_queue *queue, uint64_t now_ns)
{
	const struct waiting *oldest = at(queue, 0);

	if (!queue->count || oldest->due_ns > now_ns)
		return NULL;
	queue->first++;
	queue->count--;
	return oldest->record;
}

/* Only the records move, so that the places stay in the order in which they fall due. */
struct mad_record *reorder_add(struct reorder_queue *queue, const struct mad_record *record)
{
	struct mad_record *oldest = queue->count == REORDER_LENGTH ?
					    reorder_take(queue, UINT64_MAX) :
					    NULL;
	size_t place = queue->count++;

	at(queue, place)->due_ns = 0;
	for (; place && at(queue, place - 1)->record->time_ns > record->time_ns; place--)
		at(queue, place)->record = at(queue, place - 1)->record;
	at(queue, place)->record = copy_of(record,
					   sizeof(*record) + MAX(record->length, MAD_HEAD_SIZE));
	return oldest;
}

uint64_t reorder_schedule(struct reorder_queue *queue, uint64_t now_ns)
{
	for (size_t place = queue->count; place && !at(queue, place - 1)->due_ns; place--)
		at(queue, place - 1)->due_ns = now_ns + MAD_DELAY_NS;
	return queue->count ? at(queue, 0)->due_ns : 0;
}
