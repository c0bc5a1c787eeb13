// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "check.h"
#include "cli/number.h"

static uint64_t members(const struct number_set *set)
{
	uint64_t bits = 0;

	for (unsigned int i = 0; i < 64; i++)
		bits |= (uint64_t)number_set_has(set, i) << i;
	return bits;
}

static uint64_t parsed(const char *text)
{
	struct number_set set = { 0 };
	uint64_t bits;

	CHECK(!number_set_parse(&set, text, "test", 63));
	bits = members(&set);
	number_set_free(&set);
	return bits;
}

static void sets_agree_with_a_bitmap(void)
{
	unsigned int seed = 1;

	for (int round = 0; round < 2000; round++) {
		struct number_set set = { 0 };
		uint64_t bits = 0;

		for (int i = 0; i < 10; i++) {
			uint64_t first = rand_r(&seed) % 58, width = rand_r(&seed) % 6;

			number_set_add(&set, first, first + width);
			bits |= ((2ULL << width) - 1) << first;
			CHECK(members(&set) == bits);
		}
		for (size_t i = 1; i < set.count; i++)
			CHECK(set.ranges[i].first > set.ranges[i - 1].last + 1);
		number_set_free(&set);
	}
}

static void the_largest_number_does_not_wrap(void)
{
	struct number_set set = { 0 };
	const char *text = "18446744073709551616";
	uint64_t number;

	CHECK(number_scan(&text, 10, &number) == -ERANGE);
	CHECK(!number_set_parse(&set, "0,7,5-18446744073709551615", "test", UINT64_MAX));
	CHECK(set.count == 2 && number_set_has(&set, UINT64_MAX) && !number_set_has(&set, 4));
	number_set_free(&set);
}

int main(void)
{
	CHECK(parsed(",1,,3-5,") == 0x3a);
	CHECK(parsed("3-") == 0x08);
	CHECK(parsed("-3") == 0x0f);
	CHECK(parsed("5-2") == 0x24);
	CHECK(parsed("010,0x4") == 0x410);
	sets_agree_with_a_bitmap();
	the_largest_number_does_not_wrap();
	return 0;
}
