/* SPDX-License-Identifier: GPL-2.0-only */
/* Quantiles in fixed memory: exact below 256, and within 0.4% above. */
#ifndef BASE_HISTOGRAM_H
#define BASE_HISTOGRAM_H

#include "base/util.h"

#define HISTOGRAM_STEPS 128  /* to each power of two */
#define HISTOGRAM_OCTAVES 26 /* values from 2^32 up share the last bucket */

struct histogram {
	uint64_t count, smallest, largest;
	uint32_t buckets[HISTOGRAM_OCTAVES * HISTOGRAM_STEPS];
};

void histogram_add(struct histogram *histogram, uint64_t value);

/* The least value that @percent of all do not exceed. The histogram must not be empty. */
uint64_t histogram_percentile(const struct histogram *histogram, unsigned int percent);

/* How many values lie below about @limit. */
uint64_t histogram_count_below(const struct histogram *histogram, uint64_t limit);

#endif
