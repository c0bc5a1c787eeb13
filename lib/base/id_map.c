// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/bytes.h"
#include "base/id_map.h"
#include "base/memory.h"

static struct id_slot *slot_for(const struct id_map *map, uint64_t id)
{
	for (size_t place = hash_mix(0, id);; place++) {
		struct id_slot *slot = &map->slots[place & (map->size - 1)];

		if (!slot->value || slot->id == id)
			return slot;
	}
}

static void grow(struct id_map *map)
{
	struct id_map old = *map;

	map->size = old.size ? 2 * old.size : 16;
	map->slots = zeroed(map->size * sizeof(*map->slots));
	for (size_t i = 0; i < old.size; i++)
		if (old.slots[i].value)
			*slot_for(map, old.slots[i].id) = old.slots[i];
	free(old.slots);
}

void *id_map_get(const struct id_map *map, uint64_t id)
{
	return map->size ? slot_for(map, id)->value : NULL;
}

void id_map_set(struct id_map *map, uint64_t id, void *value)
{
	struct id_slot *slot;

	if (2 * map->used >= map->size)
		grow(map);
	slot = slot_for(map, id);
	map->used += !slot->value;
	*slot = (struct id_slot){ id, value };
}

/* Those that had to pass over its slot are placed again. */
void id_map_delete(struct id_map *map, uint64_t id)
{
	struct id_slot *slot = map->size ? slot_for(map, id) : NULL;

	if (!slot || !slot->value)
		return;
	slot->value = NULL;
	map->used--;
	for (size_t place = slot - map->slots;
	     (slot = &map->slots[++place & (map->size - 1)])->value;) {
		struct id_slot moved = *slot;

		slot->value = NULL;
		*slot_for(map, moved.id) = moved;
	}
}

void **id_map_sorted(const struct id_map *map, int (*compare)(const void *a, const void *b))
{
	void **values = resize_array(NULL, map->used, sizeof(*values));

	for (size_t i = 0, count = 0; i < map->size; i++)
		if (map->slots[i].value)
			values[count++] = map->slots[i].value;
	qsort(values, map->used, sizeof(*values), compare);
	return values;
}

void id_map_keep(struct id_map *map, bool (*keeps)(void *value, void *context), void *context,
		 void (*free_value)(void *value))
{
	struct id_map old = *map;

	*map = (struct id_map){ 0 };
	for_each_in(slot, old.slots, old.size) {
		if (slot->value && keeps(slot->value, context))
			id_map_set(map, slot->id, slot->value);
		else if (slot->value)
			free_value(slot->value);
	}
	free(old.slots);
}

void id_map_free(struct id_map *map, void (*free_value)(void *value))
{
	for (size_t i = 0; free_value && i < map->size; i++)
		if (map->slots[i].value)
			free_value(map->slots[i].value);
	free(map->slots);
	*map = (struct id_map){ 0 };
}
