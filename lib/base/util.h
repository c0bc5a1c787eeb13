/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef BASE_UTIL_H
#define BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* @array may be NULL if it is empty. */
#define for_each_in(item, array, count) \
	for (__typeof__(*(array)) *(item) = (array); (item) && (item) < (array) + (count); (item)++)

#define NS_PER_SECOND 1000000000ULL

#ifndef __always_inline
#define __always_inline inline __attribute__((always_inline))
#endif
#define __printf(string, first) __attribute__((format(printf, string, first)))
#define __maybe_unused __attribute__((unused))

#endif
