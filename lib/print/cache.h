/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing again what is slow to make and often the same. */
#ifndef PRINT_CACHE_H
#define PRINT_CACHE_H

#include <string.h>

#include "base/util.h"

#define CACHE_KEY_SIZE 136

/*
 * Prints what print(@key) printed when it last had the same @size bytes, or else
 * calls it. It gets nothing but the key, so that no key can be too small. @size is
 * a multiple of 8. Padding is compared too, so clear it.
 */
void print_cached(void (*print)(const void *key), const void *key, size_t size);

/* The size of a key whose last member is a string, padded with zeros. */
#define cache_key_size(key, string) \
	((offsetof(__typeof__(*(key)), string) + strlen((key)->string) + 8) & ~7UL)

#endif
