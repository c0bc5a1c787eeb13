/* SPDX-License-Identifier: GPL-2.0-only */
/* What one column printed last, to print again: most of a row is as in the row before. */
#ifndef OUT_REPEAT_H
#define OUT_REPEAT_H

#include "out/output.h"

struct repeat {
	uint64_t key;  /* all that the text depends on */
	size_t length; /* 0 if nothing is kept */
	char text[48];
};

/* False if @key is new. The caller then prints between the next two calls. */
static inline bool repeat_print(const struct repeat *repeat, uint64_t key)
{
	if (!repeat->length || repeat->key != key)
		return false;
	memcpy(out_room(sizeof(repeat->text)), repeat->text, sizeof(repeat->text));
	output.used += repeat->length;
	return true;
}

static inline uint64_t repeat_begin(const struct repeat *repeat)
{
	out_room(sizeof(repeat->text));
	return out_position();
}

static inline void repeat_end(struct repeat *repeat, uint64_t key, uint64_t start)
{
	bool is_at_hand = start >= output.flushed && out_position() - start <= sizeof(repeat->text);

	repeat->key = key;
	repeat->length = is_at_hand ? out_position() - start : 0;
	if (is_at_hand)
		memcpy(repeat->text, output.data + (start - output.flushed), sizeof(repeat->text));
}

#endif
