/* SPDX-License-Identifier: GPL-2.0-only */
/* A hash table from numbers to pointers. All zero, it is empty. */
#ifndef BASE_ID_MAP_H
#define BASE_ID_MAP_H

#include "base/util.h"

struct id_map {
	struct id_slot {
		uint64_t id;
		void *value;
	} * slots;
	size_t size, used;
};

/* NULL if absent. */
void *id_map_get(const struct id_map *map, uint64_t id);

/* @value must not be NULL. */
void id_map_set(struct id_map *map, uint64_t id, void *value);

void id_map_delete(struct id_map *map, uint64_t id);

/* All the values, in an array that the caller frees. @compare gets pointers to them. */
void **id_map_sorted(const struct id_map *map, int (*compare)(const void *a, const void *b));

/* Drops the values for which @keeps is false. */
void id_map_keep(struct id_map *map, bool (*keeps)(void *value, void *context), void *context,
		 void (*free_value)(void *value));

/* @free_value may be NULL. */
void id_map_free(struct id_map *map, void (*free_value)(void *value));

#endif
