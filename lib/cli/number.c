// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli/number.h"
#include "print/diag.h"

static int out_of_range(const char *text, const char *what, uint64_t min, uint64_t max)
{
	return fail("%s '%s' is out of range; use %" PRIu64 " to %" PRIu64 ".", what, text, min,
		    max);
}

int number_parse(const char *text, const char *what, uint64_t min, uint64_t max, uint64_t *number)
{
	const char *end = text;
	int err = number_scan(&end, 10, number);

	if (err == -EINVAL || *end)
		return fail("%s takes a number, not '%s'.", what, text);
	if (err || *number < min || *number > max)
		return out_of_range(text, what, min, max);
	return 0;
}

/*
 * As in iproute2, a dash joins the next number to the one before it, or to 0.
 * So 19- is just 19, -19 is 0 to 19, and 20-17 is only its two ends.
 */
int number_set_parse(struct number_set *set, const char *text, const char *what, uint64_t max)
{
	uint64_t previous = 0, number;
	const char *at = text;
	bool joined = false;
	int err = 0;

	while (*at && !err) {
		if (*at == ',' || *at == '-') {
			joined |= *at++ == '-';
			continue;
		}
		err = number_scan(&at, 10, &number);
		if (err == -ERANGE || (!err && number > max))
			return out_of_range(text, what, 0, max);
		if (!err) {
			number_set_add(set, joined ? MIN(previous, number) : number, number);
			previous = number;
			joined = false;
		}
	}
	if (err || !set->count)
		return fail("%s takes numbers and ranges, such as 1,18-20, not '%s'.", what, text);
	return 0;
}
