/* SPDX-License-Identifier: GPL-2.0-only */
/* Allocation that ends the program if there is no memory. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/util.h"

void *resize_array(void *array, size_t count, size_t item_size);

/* Its pages cost nothing until they are used. */
void *zeroed(size_t size);
void *copy_of(const void *bytes, size_t size);

/* Adds an item to the end of @array, and gives its address. */
#define append(array, count)                                                       \
	((array) = resize_array(array, (count) + 1, sizeof(__typeof__(*(array)))), \
	 &(array)[(count)++])

#endif
