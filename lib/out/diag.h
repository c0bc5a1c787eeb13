/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages on standard error: always one line, whatever the words in them hold. */
#ifndef OUT_DIAG_H
#define OUT_DIAG_H

#include "base/util.h"

void notice(const char *format, ...) __printf(1, 2);

/*
 * Throughout the program -1 means "failed, and the user has been told". Only
 * functions that say so return a negative errno, and those print nothing.
 */
#define fail(...) (notice(__VA_ARGS__), -1)

/* realloc() for @count items, which ends the program if there is no memory. */
void *resize_array(void *array, size_t count, size_t item_size);

/* Likewise calloc(), whose pages cost nothing until they are used. */
void *zeroed(size_t size);

/* Choices for a message, joined by commas, and cut short with "..." if there are many. */
struct word_list {
	size_t length;
	char text[512];
};

void word_list_add(struct word_list *list, const char *word);

#endif
