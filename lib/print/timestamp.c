// SPDX-License-Identifier: GPL-2.0-only
#include <time.h>

#include "print/cache.h"
#include "print/print.h"
#include "print/timestamp.h"

static void put_two_digits(char *text, size_t number)
{
	memcpy(text, digit_pairs + 2 * number, 2);
}

static void print_seconds(const void *key)
{
	time_t seconds = (time_t) * (const uint64_t *)key;
	struct tm local;

	print_key_as("time", "");
	if (print_style.json || !localtime_r(&seconds, &local))
		print_int(seconds);
	else
		out_format("%02d:%02d:%02d", local.tm_hour, local.tm_min, local.tm_sec);
}

void print_timestamp(uint64_t ns)
{
	uint64_t seconds = ns / NS_PER_SECOND;
	uint32_t microseconds = ns % NS_PER_SECOND / 1000;
	char *fraction;

	print_cached(print_seconds, &seconds, sizeof(seconds));
	fraction = out_claim(sizeof(".000000") - 1);
	fraction[0] = '.';
	put_two_digits(fraction + 1, microseconds / 10000);
	put_two_digits(fraction + 3, microseconds / 100 % 100);
	put_two_digits(fraction + 5, microseconds % 100);
}

const struct tm *local_time(uint64_t ns, struct tm *local)
{
	time_t seconds = (time_t)(ns / NS_PER_SECOND);

	localtime_r(&seconds, local);
	return local;
}

void print_dated_timestamp(uint64_t ns)
{
	char date[TIME_TEXT_SIZE];

	print_text(time_text(date, "%FT", ns));
	print_timestamp(ns);
}
