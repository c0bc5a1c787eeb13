// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/quantity.h"
#include "print/diag.h"

#define MOST_BYTES 1e18

struct unit {
	const char *name;
	double factor;
};

/* Negative unless @word is a number and one of @units. */
static double scan(const char *word, const struct unit *units, size_t count,
		   int (*compare)(const char *, const char *))
{
	const char *unit = word + strspn(word, "0123456789.");
	char *end;
	double number = strtod(word, &end);

	for (size_t i = 0; i < count && end == unit && unit > word; i++)
		if (!compare(unit, units[i].name))
			return number * units[i].factor;
	return -1;
}

bool duration_scan(const char *word, uint64_t *ns)
{
	static const struct unit units[] = {
		{ "", 1 },     { "ms", 0.001 }, { "s", 1 },	{ "m", 60 },
		{ "min", 60 }, { "h", 3600 },	{ "d", 86400 },
	};
	double seconds = 0;

	/* In 1h30m each part has a unit. */
	for (const char *rest = word; *rest;) {
		size_t digits = strspn(rest, "0123456789."),
		       letters = strcspn(rest + digits, "0123456789.");
		char part[64];
		double more;

		snprintf(part, sizeof(part), "%.*s", (int)(digits + letters), rest);
		more = scan(part, units, ARRAY_SIZE(units), strcmp);
		if (more < 0 || digits + letters >= sizeof(part) || (!letters && rest > word))
			return false;
		seconds += more;
		rest += digits + letters;
	}
	if (seconds < 0.001 || seconds > 1e9)
		return false;
	*ns = (uint64_t)(seconds * 1e9 + 0.5);
	return true;
}

int args_seconds(struct args *args, const char *what, uint64_t *ns)
{
	const char *word = args_value(args, "a number of seconds");

	if (word && !duration_scan(word, ns))
		return fail(
			"%s takes seconds, from 0.001 to 1000000000, or a time in ms, s, m, h or d, not '%s'.",
			what, word);
	return word ? 0 : -1;
}

int args_bytes(struct args *args, const char *what, uint64_t min, uint64_t *bytes)
{
	static const struct unit units[] = {
		{ "", 1 },	   { "B", 1 },	      { "k", 1e3 },	 { "kB", 1e3 },
		{ "KiB", 0x1p10 }, { "M", 1e6 },      { "MB", 1e6 },	 { "MiB", 0x1p20 },
		{ "G", 1e9 },	   { "GB", 1e9 },     { "GiB", 0x1p30 }, { "T", 1e12 },
		{ "TB", 1e12 },	   { "TiB", 0x1p40 },
	};
	const char *word = args_value(args, "a number of bytes");
	double number;

	if (!word)
		return -1;
	number = scan(word, units, ARRAY_SIZE(units), strcasecmp);
	if (number < (double)min || number > MOST_BYTES)
		return fail("%s takes bytes, from %" PRIu64
			    " to 10^18, with or without k, M, G or T, not '%s'.",
			    what, min, word);
	*bytes = (uint64_t)(number + 0.5);
	return 0;
}
