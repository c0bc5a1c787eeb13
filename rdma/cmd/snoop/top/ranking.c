// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cmd/snoop/top/ranking.h"
#include "mad/filter.h"

void load_add(struct load *load, const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;
	const struct exchange *exchange = &sighting->exchange;

	load->mads += record->origin.event == MAD_EVENT_MAD;
	load->requests += exchange->is_request;
	if (record->origin.event == MAD_EVENT_TIMEOUT)
		load->timeouts++;
	else
		load->errors += mad_is_failure(&record->origin, record->data);
	if (exchange->has_latency) {
		load->timed++;
		load->total_us += exchange->latency_ns / 1000;
		load->worst_us = MAX(load->worst_us, exchange->latency_ns / 1000);
	}
}

static uint64_t weight(const struct load *load)
{
	return load->mads + load->timeouts;
}

static int by_load(const void *a, const void *b)
{
	const struct ranked *one = *(void *const *)a, *other = *(void *const *)b;

	if (weight(&one->load) != weight(&other->load))
		return weight(&one->load) < weight(&other->load) ? 1 : -1;
	return strverscmp(one->name, other->name) ?:
						    (one->key > other->key) - (one->key < other->key);
}

struct ranked **ranking_sorted(const struct ranking *ranking)
{
	return (struct ranked **)id_map_sorted(&ranking->rows, by_load);
}

static void forget_quieter_half(struct ranking *ranking)
{
	struct ranked **rows = ranking_sorted(ranking);

	id_map_free(&ranking->rows, NULL);
	for (size_t i = 0; i < RANKING_MAX_ROWS; i++) {
		if (i < RANKING_MAX_ROWS / 2)
			id_map_set(&ranking->rows, rows[i]->key, rows[i]);
		else
			free(rows[i]);
	}
	free(rows);
	ranking->has_forgotten = true;
}

struct ranked *ranking_add(struct ranking *ranking, uint64_t key, const char *name)
{
	struct ranked *row = zeroed(sizeof(*row) + strlen(name) + 1);

	if (ranking->rows.used == RANKING_MAX_ROWS)
		forget_quieter_half(ranking);
	row->key = key;
	memcpy(row->name, name, strlen(name));
	id_map_set(&ranking->rows, key, row);
	return row;
}

void ranking_clear(struct ranking *ranking)
{
	id_map_free(&ranking->rows, free);
}
