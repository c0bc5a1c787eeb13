// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

static unsigned int digit_value(unsigned char c)
{
	if (isdigit(c))
		return c - '0';
	return isxdigit(c) ? (unsigned int)tolower(c) - 'a' + 10 : 16;
}

/* strtoull() would also take spaces, a sign and octal. */
int number_scan(const char **text, unsigned int base, uint64_t *number)
{
	const char *at = *text;
	bool overflow = false;

	if (at[0] == '0' && (at[1] == 'x' || at[1] == 'X')) {
		base = 16;
		at += 2;
	}
	if (digit_value(*at) >= base)
		return -EINVAL;

	for (*number = 0; digit_value(*at) < base; at++) {
		overflow |= __builtin_mul_overflow(*number, base, number);
		overflow |= __builtin_add_overflow(*number, digit_value(*at), number);
	}
	*text = at;
	return overflow ? -ERANGE : 0;
}

const struct range *number_set_from(const struct number_set *set, uint64_t number)
{
	size_t low = 0, high = set->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (set->ranges[middle].last < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low < set->count ? &set->ranges[low] : NULL;
}

bool number_set_has(const struct number_set *set, uint64_t number)
{
	const struct range *range = number_set_from(set, number);

	return range && range->first <= number;
}

void number_set_add(struct number_set *set, uint64_t first, uint64_t last)
{
	const struct range *touching = number_set_from(set, first ? first - 1 : 0);
	size_t start = touching ? (size_t)(touching - set->ranges) : set->count;
	size_t end = start;

	for (; end < set->count && (last == UINT64_MAX || set->ranges[end].first <= last + 1);
	     end++) {
		first = MIN(first, set->ranges[end].first);
		last = MAX(last, set->ranges[end].last);
	}
	if (end == start)
		set->ranges = resize_array(set->ranges, set->count + 1, sizeof(*set->ranges));
	memmove(set->ranges + start + 1, set->ranges + end,
		(set->count - end) * sizeof(*set->ranges));
	set->ranges[start] = (struct range){ first, last };
	set->count = set->count + 1 - (end - start);
}

void number_set_free(struct number_set *set)
{
	free(set->ranges);
	*set = (struct number_set){ 0 };
}
