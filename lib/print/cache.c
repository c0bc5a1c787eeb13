// SPDX-License-Identifier: GPL-2.0-only
#include "base/bytes.h"
#include "print/cache.h"
#include "print/print.h"

#define SLOTS 512

static struct slot {
	void (*print)(const void *key);
	uint64_t style, json_after;
	uint64_t key[CACHE_KEY_SIZE / 8];
	size_t length;
	char text[320];
} slots[SLOTS];

static uint64_t word_at(const void *key, size_t index)
{
	uint64_t word;

	memcpy(&word, (const char *)key + 8 * index, 8);
	return word;
}

/* Word by word, as the key was just written: memcmp()'s wider loads would wait for the stores. */
static bool has_key(const struct slot *slot, const void *key, size_t words)
{
	for (size_t i = 0; i < words; i++)
		if (slot->key[i] != word_at(key, i))
			return false;
	return true;
}

void print_cached(void (*print)(const void *key), const void *key, size_t size)
{
	uint64_t style = (print_style.json ? json_state() << 1 | 1 : 0) << 16 |
			 print_style.color << 8 | size;
	uint64_t hash = (uintptr_t)print + style, flushed;
	char *text = out_room(sizeof(slots->text));
	struct slot *slot;

	for (size_t i = 0; i < size / 8; i++)
		hash = hash * 31 + word_at(key, i);
	slot = &slots[hash_mix(0, hash) % SLOTS];
	if (!print_style.separator && slot->print == print && slot->style == style &&
	    has_key(slot, key, size / 8)) {
		out_written_to(mempcpy(text, slot->text, slot->length));
		if (print_style.json)
			json_restore(slot->json_after);
		return;
	}

	flushed = output.flushed;
	print(key);
	/* Whether a separator comes first is not in the key. */
	if (print_style.separator || output.flushed != flushed ||
	    output.data + output.used > text + sizeof(slot->text))
		return;
	slot->print = print;
	slot->style = style;
	slot->json_after = json_state();
	slot->length = output.data + output.used - text;
	memcpy(slot->key, key, size);
	memcpy(slot->text, text, slot->length);
}
