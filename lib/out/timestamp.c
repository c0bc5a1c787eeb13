// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <time.h>

#include "out/print.h"
#include "out/timestamp.h"

static void put_two_digits(char *text, size_t number)
{
	memcpy(text, digit_pairs + 2 * number, 2);
}

/* The library's formatting is too slow for every line, so whole seconds are kept. */
void print_timestamp(uint64_t ns)
{
	static char whole[16];
	static time_t whole_seconds;
	static size_t length;
	static bool is_json;
	time_t seconds = (time_t)(ns / NS_PER_SECOND);
	uint32_t microseconds = ns % NS_PER_SECOND / 1000;
	struct tm local;
	char *fraction;

	if (seconds != whole_seconds || !length || is_json != print_style.json) {
		is_json = print_style.json;
		whole_seconds = seconds;
		if (print_style.json || !localtime_r(&seconds, &local))
			length = snprintf(whole, sizeof(whole), "%lld", (long long)seconds);
		else
			length = strftime(whole, sizeof(whole), "%T", &local);
	}
	if (print_style.json) {
		json_key("time");
		json_value();
	}
	memcpy(out_room(sizeof(whole)), whole, sizeof(whole));
	output.used += length;
	fraction = out_claim(sizeof(".000000") - 1);
	fraction[0] = '.';
	put_two_digits(fraction + 1, microseconds / 10000);
	put_two_digits(fraction + 3, microseconds / 100 % 100);
	put_two_digits(fraction + 5, microseconds % 100);
}

void print_dated_timestamp(uint64_t ns)
{
	time_t seconds = (time_t)(ns / NS_PER_SECOND);
	char date[sizeof("2554-07-21T")];
	struct tm local;

	if (localtime_r(&seconds, &local) && strftime(date, sizeof(date), "%FT", &local))
		print_text(date);
	print_timestamp(ns);
}
