// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <string.h>
#include <time.h>

#include "cli/moment.h"
#include "cli/number.h"
#include "cli/quantity.h"
#include "out/diag.h"
#include "sys/loop.h"

#define LAST_SECOND (UINT64_MAX / NS_PER_SECOND - 1)

struct reading {
	struct tm fields;
	uint64_t fraction_ns;
	bool has_date, has_zone;
};

/* A double would lose the microseconds. */
static const char *scan_fraction(const char *text, uint64_t *ns)
{
	uint64_t worth = NS_PER_SECOND;

	if (*text == '.')
		while (isdigit((unsigned char)*++text))
			*ns += (*text - '0') * (worth /= 10);
	return text;
}

static bool scan_calendar(const char *word, const struct tm *today, struct reading *reading)
{
	static const char *const formats[] = {
		"%FT%T", "%F %T", "%FT%R", "%F %R", "%F", "%T", "%R"
	};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		const char *rest;

		*reading = (struct reading){ .fields = { .tm_year = today->tm_year,
							 .tm_mon = today->tm_mon,
							 .tm_mday = today->tm_mday },
					     .has_date = strchr(formats[i], 'F') };
		rest = strptime(word, formats[i], &reading->fields);
		if (rest && strstr(formats[i], "%T"))
			rest = scan_fraction(rest, &reading->fraction_ns);
		reading->has_zone = rest && *rest;
		if (reading->has_zone)
			rest = strptime(rest, "%z", &reading->fields);
		if (rest && !*rest)
			return true;
	}
	return false;
}

/* False for a day that its month lacks, and beyond what nanoseconds since 1970 can hold. */
static bool to_ns(const struct reading *reading, int days_later, uint64_t *ns)
{
	struct tm fields = reading->fields;
	time_t seconds;

	fields.tm_mday += days_later;
	fields.tm_isdst = -1;
	seconds = reading->has_zone ? timegm(&fields) - reading->fields.tm_gmtoff : mktime(&fields);
	*ns = seconds * NS_PER_SECOND + reading->fraction_ns;
	return (uint64_t)seconds <= LAST_SECOND &&
	       (!reading->has_date || fields.tm_mon == reading->fields.tm_mon);
}

static bool scan_date_or_time(const char *word, uint64_t after_ns, uint64_t now_ns, uint64_t *ns)
{
	time_t near = (time_t)((after_ns ?: now_ns) / NS_PER_SECOND);
	struct reading reading;
	struct tm today;

	if (!localtime_r(&near, &today) || !scan_calendar(word, &today, &reading))
		return false;
	if (reading.has_date)
		return to_ns(&reading, 0, ns);
	/* In another zone it may be another day. */
	for (int step = -2; step <= 2; step++)
		if (to_ns(&reading, after_ns ? step : -step, ns) &&
		    (after_ns ? *ns >= after_ns : *ns <= now_ns))
			return true;
	return false;
}

static bool scan_epoch(const char *word, uint64_t *ns)
{
	uint64_t seconds;

	word += *word == '@';
	if (number_scan(&word, 10, &seconds) || seconds > LAST_SECOND)
		return false;
	*ns = seconds * NS_PER_SECOND;
	return !*scan_fraction(word, ns);
}

static bool scan_age(const char *word, uint64_t now_ns, uint64_t *ns)
{
	if (!duration_scan(word, ns))
		return false;
	*ns = now_ns - MIN(*ns, now_ns);
	return true;
}

int moment_parse(const char *word, const char *what, uint64_t after_ns, uint64_t *ns)
{
	uint64_t now_ns = clock_ns(CLOCK_REALTIME);

	if (scan_epoch(word, ns) || scan_age(word, now_ns, ns) ||
	    scan_date_or_time(word, after_ns, now_ns, ns))
		return 0;
	return fail(
		"%s takes a time such as 03:15, 2026-01-31T03:15:00, 2h for two hours ago, or seconds since 1970, not '%s'.",
		what, word);
}
