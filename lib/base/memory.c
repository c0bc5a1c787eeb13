// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static void *or_exit(void *memory)
{
	if (memory)
		return memory;
	fputs("Out of memory.\n", stderr);
	exit(EXIT_FAILURE);
}

void *resize_array(void *array, size_t count, size_t item_size)
{
	return or_exit(reallocarray(array, count ?: 1, item_size));
}

void *zeroed(size_t size)
{
	return or_exit(calloc(1, size ?: 1));
}

void *copy_of(const void *bytes, size_t size)
{
	return size ? memcpy(resize_array(NULL, size, 1), bytes, size) : NULL;
}
