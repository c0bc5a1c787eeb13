/* SPDX-License-Identifier: GPL-2.0-only */
/* The busiest of some kind of thing, in bounded memory. */
#ifndef SNOOP_TOP_RANKING_H
#define SNOOP_TOP_RANKING_H

#include "base/id_map.h"
#include "cmd/snoop/sighting.h"

#ifndef RANKING_MAX_ROWS
#define RANKING_MAX_ROWS 16384
#endif

struct load {
	uint64_t mads, requests, errors, timeouts;
	uint64_t timed, total_us, worst_us; /* the replies that have a latency */
};

struct ranked {
	struct load load;
	uint64_t key;
	char name[];
};

/* All zero, it is empty. */
struct ranking {
	struct id_map rows;
	bool has_forgotten;
};

void load_add(struct load *load, const struct sighting *sighting);

static inline struct ranked *ranking_find(const struct ranking *ranking, uint64_t key)
{
	return id_map_get(&ranking->rows, key);
}

/* If it is full, the quieter half is forgotten, so a busy newcomer is never left out. */
struct ranked *ranking_add(struct ranking *ranking, uint64_t key, const char *name);

/* The busiest first, in an array that the caller frees. */
struct ranked **ranking_sorted(const struct ranking *ranking);
void ranking_clear(struct ranking *ranking);

#endif
