// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "cmd/snoop/tally.h"
#include "mad/classes.h"
#include "print/diag.h"

void tally_add(struct tally *tally, const struct event *event)
{
	const struct exchange *exchange = &event->mad->exchange;
	enum mad_event what = event->mad->record->origin.event;

	tally->events++;
	tally->counts[MADS] += what == MAD_EVENT_MAD;
	tally->counts[REQUESTS] += exchange->is_request;
	tally->counts[what == MAD_EVENT_TIMEOUT ? TIMEOUTS : ERRORS] += event->severity !=
									SEVERITY_INFO;
	if (exchange->has_latency) {
		tally->timed++;
		tally->total_us += exchange->latency_ns / 1000;
		tally->worst_us = MAX(tally->worst_us, exchange->latency_ns / 1000);
	}
}

static int by_events(const void *a, const void *b)
{
	const struct tally_row *one = *(void *const *)a, *other = *(void *const *)b;

	if (one->tally.events != other->tally.events)
		return one->tally.events < other->tally.events ? 1 : -1;
	return strverscmp(one->name, other->name) ?:
						    (one->key > other->key) - (one->key < other->key);
}

struct tally_row **tallies_sorted(const struct tallies *tallies, enum tally_table table)
{
	return (struct tally_row **)id_map_sorted(&tallies->rows[table], by_events);
}

static void free_row(void *row)
{
	free(((struct tally_row *)row)->latency_us);
	free(row);
}

static void forget_quieter_half(struct tallies *tallies, enum tally_table table)
{
	struct tally_row **rows = tallies_sorted(tallies, table);
	size_t count = tallies->rows[table].used;

	id_map_free(&tallies->rows[table], NULL);
	for (size_t i = 0; i < count; i++) {
		if (i < count / 2)
			id_map_set(&tallies->rows[table], rows[i]->key, rows[i]);
		else
			free_row(rows[i]);
	}
	free(rows);
	if (!tallies->has_warned)
		notice("Warning: a table holds %zu rows, and forgets the quieter half when it is full.",
		       count);
	tallies->has_warned = true;
}

static struct tally_row *add_row(struct tallies *tallies, enum tally_table table, uint64_t key,
				 const char *name)
{
	struct tally_row *row = zeroed(sizeof(*row) + strlen(name) + 1);

	if (tallies->rows[table].used == MIN(tallies->most_rows[table], TALLY_MAX_ROWS))
		forget_quieter_half(tallies, table);
	row->key = key;
	memcpy(row->name, name, strlen(name));
	id_map_set(&tallies->rows[table], key, row);
	return row;
}

struct tally_row *tally_of_peer(struct tallies *tallies, const struct peer *peer)
{
	uint64_t key = peer_hash(peer);
	char text[PEER_TEXT_SIZE];

	return id_map_get(&tallies->rows[BY_PEER], key) ?:
		       add_row(tallies, BY_PEER, key, peer_text(text, peer));
}

struct tally_row *tally_of_attribute(struct tallies *tallies, uint8_t class, uint16_t attr)
{
	uint64_t key = class << TALLY_CLASS_SHIFT | attr;
	struct tally_row *row = id_map_get(&tallies->rows[BY_ATTRIBUTE], key);
	char class_name[MAD_LABEL_SIZE], name[MAD_LABEL_SIZE], text[2 * MAD_LABEL_SIZE];

	if (row)
		return row;
	snprintf(text, sizeof(text), "%s %s", mad_class_label(class_name, class),
		 mad_attr_label(name, class, attr));
	return add_row(tallies, BY_ATTRIBUTE, key, text);
}

/* A process that runs another program is another row. */
struct tally_row *tally_of_process(struct tallies *tallies, uint32_t pid, const char *comm)
{
	uint64_t key = 0;

	for (const char *c = comm; *c; c++)
		key = hash_mix(key, *c);
	key = key << 32 | pid;
	return id_map_get(&tallies->rows[BY_PROCESS], key) ?:
							     add_row(tallies, BY_PROCESS, key, comm);
}

void tallies_clear(struct tallies *tallies)
{
	for (size_t i = 0; i < TALLY_TABLES; i++)
		id_map_free(&tallies->rows[i], free_row);
}
