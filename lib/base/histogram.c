// SPDX-License-Identifier: GPL-2.0-only
#include "base/histogram.h"

static size_t bucket_of(uint64_t value)
{
	unsigned int shift = 0;

	for (value = MIN(value, UINT32_MAX); value >= 2ULL * HISTOGRAM_STEPS; value >>= 1)
		shift++;
	return (size_t)shift * HISTOGRAM_STEPS + value;
}

static uint64_t middle_of(size_t bucket)
{
	size_t shift = MAX(bucket / HISTOGRAM_STEPS, 1) - 1;

	return ((uint64_t)(bucket - shift * HISTOGRAM_STEPS) << shift) + (1ULL << shift) / 2;
}

void histogram_add(struct histogram *histogram, uint64_t value)
{
	histogram->smallest = histogram->count++ ? MIN(histogram->smallest, value) : value;
	histogram->largest = MAX(histogram->largest, value);
	histogram->buckets[bucket_of(value)]++;
}

uint64_t histogram_percentile(const struct histogram *histogram, unsigned int percent)
{
	uint64_t rank = (histogram->count * percent + 99) / 100, seen = 0;
	size_t bucket = 0;

	if (rank == histogram->count)
		return histogram->largest;
	if (rank <= 1)
		return histogram->smallest;
	while (bucket + 1 < ARRAY_SIZE(histogram->buckets) &&
	       (seen += histogram->buckets[bucket]) < rank)
		bucket++;
	return MAX(MIN(middle_of(bucket), histogram->largest), histogram->smallest);
}

uint64_t histogram_count_below(const struct histogram *histogram, uint64_t limit)
{
	uint64_t count = 0;

	for (size_t bucket = bucket_of(limit); bucket--;)
		count += histogram->buckets[bucket];
	return count;
}
