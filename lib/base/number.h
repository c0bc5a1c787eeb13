/* SPDX-License-Identifier: GPL-2.0-only */
/* Unsigned numbers in text, and sets of them. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/util.h"

/*
 * Reads a number at *@text and moves past it; 0x always makes it hexadecimal.
 * Returns 0, -EINVAL or -ERANGE.
 */
int number_scan(const char **text, unsigned int base, uint64_t *number);

struct range {
	uint64_t first, last;
};

/* Sorted, and no two ranges touch. */
struct number_set {
	struct range *ranges;
	size_t count;
};

void number_set_add(struct number_set *set, uint64_t first, uint64_t last);
void number_set_free(struct number_set *set);
/* The first range that holds @number or lies above it, or NULL. */
const struct range *number_set_from(const struct number_set *set, uint64_t number);
bool number_set_has(const struct number_set *set, uint64_t number);

#endif
