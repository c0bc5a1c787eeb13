/* SPDX-License-Identifier: GPL-2.0-only */
/* Tables that name numbers. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/util.h"

/* The last row has no text. */
struct name {
	uint32_t value;
	const char *text;
};

/* NULL if the value has no name. */
const char *name_of(const struct name *names, uint64_t value);

/* Finds the first @length bytes of @text, in any case. */
const struct name *name_find(const struct name *names, const char *text, size_t length);

/* Choices for a message, joined by commas, and cut short with "..." if there are many. */
struct word_list {
	size_t length;
	char text[512];
};

void word_list_add(struct word_list *list, const char *word);
void names_list(const struct name *names, struct word_list *list);

#endif
