// SPDX-License-Identifier: GPL-2.0-only
#include "base/bytes.h"
#include "out/memo.h"
#include "out/output.h"

static struct memo_slot *slot_of(struct memo *memo, const uint64_t key[MEMO_KEY_WORDS])
{
	uint64_t sum = 0;

#pragma GCC unroll 16
	for (unsigned int i = 0; i < MEMO_KEY_WORDS; i++)
		sum += key[i] * (2 * i * 0x01000193 + 1);
	return &memo->slots[hash_mix(0, sum) % MEMO_SLOTS];
}

/* Word by word, as the key was just written: memcmp()'s wider loads would wait for the stores. */
static bool has_key(const struct memo_slot *slot, const uint64_t key[MEMO_KEY_WORDS])
{
#pragma GCC unroll 16
	for (unsigned int i = 0; i < MEMO_KEY_WORDS; i++)
		if (slot->key[i] != key[i])
			return false;
	return true;
}

void memo_print(struct memo *memo, const uint64_t key[MEMO_KEY_WORDS],
		void (*print)(const void *context), const void *context)
{
	struct memo_slot *slot = slot_of(memo, key);
	char *text = out_room(MEMO_TEXT_SIZE);
	uint64_t start = out_position();

	if (slot->length && has_key(slot, key)) {
		/* A fixed size is copied without a branch. */
		memcpy(text, slot->text, MEMO_TEXT_SIZE);
		output.used += slot->length;
		return;
	}

	print(context);
	if (out_position() - start < MEMO_TEXT_SIZE && output.data + output.used > text) {
		memcpy(slot->key, key, sizeof(slot->key));
		slot->length = out_position() - start;
		memcpy(slot->text, text, slot->length);
	}
}
