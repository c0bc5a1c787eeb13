/* SPDX-License-Identifier: GPL-2.0-only */
/* Remembering a piece of output by what it was made from, where making it is slow. */
#ifndef OUT_MEMO_H
#define OUT_MEMO_H

#include "base/util.h"

#define MEMO_KEY_WORDS 9
#define MEMO_TEXT_SIZE 128
#define MEMO_SLOTS 256

struct memo {
	struct memo_slot {
		uint64_t key[MEMO_KEY_WORDS];
		char text[MEMO_TEXT_SIZE];
		size_t length; /* 0 if unused */
	} slots[MEMO_SLOTS];
};

/*
 * Writes what print(@context) wrote when @key was last seen, or else calls it.
 * It must depend on nothing but @key, and change nothing but the output.
 */
void memo_print(struct memo *memo, const uint64_t key[MEMO_KEY_WORDS],
		void (*print)(const void *context), const void *context);

#endif
