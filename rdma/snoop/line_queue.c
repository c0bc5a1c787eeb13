// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "mad/header.h"
#include "relay.h"
#include "snoop/line.h"
#include "snoop/line_queue.h"

/* An item is a sighting, its record, and the table that it completes. */

static void print_item(const void *sighting)
{
	line_print(sighting);
}

bool line_queue_start(void)
{
	return relay_start(print_item);
}

void line_queue_stop(void)
{
	relay_stop();
}

struct sighting *line_queue_sighting(void)
{
	return relay_room();
}

union record_buffer *line_queue_record(void)
{
	return (void *)(line_queue_sighting() + 1);
}

void line_queue_add(struct sighting *sighting)
{
	size_t size = sizeof(*sighting) + sizeof(*sighting->record) +
		      MAX(sighting->record->length, MAD_HEAD_SIZE);

	/* A table is freed with the next MAD. */
	if (!sighting->has_table) {
		relay_pass(size);
	} else if (sighting->table_length <= RELAY_MAX_ITEM - size) {
		sighting->table = memcpy((char *)sighting + size, sighting->table,
					 sighting->table_length);
		relay_pass(size + sighting->table_length);
	} else {
		relay_wait();
		line_print(sighting);
	}
}
