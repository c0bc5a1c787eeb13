// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "cli/moment.h"
#include "cli/number.h"
#include "cli/quantity.h"
#include "print/diag.h"
#include "sys/loop.h"

#define LAST_SECOND (UINT64_MAX / NS_PER_SECOND - 1)
#define DIGITS "0123456789"

/* Since 1973, seconds since 1970 have had at least so many digits. */
#define LEAST_EPOCH_DIGITS 9

enum precision {
	FRACTION,
	SECOND,
	MINUTE,
	DAY
};

struct reading {
	struct tm fields;
	uint64_t fraction_ns;
	enum precision precision;
	bool has_date, has_zone;
	bool may_be_no_zone; /* as in 09:00-10:00 */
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
	static const struct {
		const char *format;
		enum precision precision;
		size_t digits; /* for a format that has nothing else */
	} forms[] = {
		{ "%FT%T", SECOND, 0 },
		{ "%F %T", SECOND, 0 },
		{ "%FT%R", MINUTE, 0 },
		{ "%F %R", MINUTE, 0 },
		{ "%F", DAY, 0 },
		{ "%T", SECOND, 0 },
		{ "%R", MINUTE, 0 },
		{ "%Y%m%d", DAY, 8 },
		{ "%Y%m%d%H%M", MINUTE, 12 },
		{ "%Y%m%d%H%M%S", SECOND, 14 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		const char *rest;

		if (forms[i].digits && forms[i].digits != strspn(word, DIGITS))
			continue;
		*reading = (struct reading){ .fields = { .tm_year = today->tm_year,
							 .tm_mon = today->tm_mon,
							 .tm_mday = today->tm_mday },
					     .precision = forms[i].precision,
					     .has_date = strpbrk(forms[i].format, "FY") };
		rest = strptime(word, forms[i].format, &reading->fields);
		if (!rest)
			continue;
		if (reading->precision == SECOND && *rest == '.') {
			rest = scan_fraction(rest, &reading->fraction_ns);
			reading->precision = FRACTION;
		}
		reading->has_zone = *rest;
		reading->may_be_no_zone = *rest == '-' &&
					  (!reading->has_date || reading->precision == DAY);
		if (reading->has_zone)
			rest = strptime(rest, "%z", &reading->fields);
		if (rest && !*rest)
			return true;
	}
	return false;
}

/* In the hour that comes twice in autumn, a range begins in the first and ends in the second. */
static time_t local_seconds(struct tm *fields, bool is_end)
{
	struct tm given = *fields;
	time_t seconds;

	fields->tm_isdst = -1;
	seconds = mktime(fields);
	for (int is_summer = 0; is_summer <= 1; is_summer++) {
		struct tm other = given;
		time_t candidate;

		other.tm_isdst = is_summer;
		candidate = mktime(&other);
		if (other.tm_hour == fields->tm_hour && other.tm_min == fields->tm_min)
			seconds = is_end ? MAX(seconds, candidate) : MIN(seconds, candidate);
	}
	return seconds;
}

/* False for a day that its month lacks, and beyond what nanoseconds since 1970 can hold. */
static bool to_ns(const struct reading *reading, int days_later, bool is_end, uint64_t *ns)
{
	struct tm fields = reading->fields;
	time_t seconds;

	fields.tm_mday += days_later;
	if (is_end && reading->precision >= MINUTE)
		fields.tm_sec = 59;
	if (is_end && reading->precision == DAY) {
		fields.tm_hour = 23;
		fields.tm_min = 59;
	}
	seconds = reading->has_zone ? timegm(&fields) - reading->fields.tm_gmtoff :
				      local_seconds(&fields, is_end);
	*ns = seconds * NS_PER_SECOND +
	      (is_end && reading->precision != FRACTION ? NS_PER_SECOND - 1 : reading->fraction_ns);
	return (uint64_t)seconds <= LAST_SECOND &&
	       (!reading->has_date || fields.tm_mon == reading->fields.tm_mon);
}

/* In another zone it may be another day. An end lies in the past if it begins there. */
static bool place_time_of_day(const struct reading *reading, const struct moment *moment,
			      uint64_t now_ns, uint64_t *ns)
{
	for (int step = -2; step <= 2; step++) {
		int day = moment->after_ns ? step : -step;
		uint64_t start_ns;

		if (to_ns(reading, day, false, &start_ns) &&
		    to_ns(reading, day, moment->is_end, ns) &&
		    (moment->after_ns ? *ns >= moment->after_ns : start_ns <= now_ns))
			return true;
	}
	return false;
}

static bool scan_epoch(const char *word, uint64_t *ns)
{
	bool is_marked = *word == '@';
	size_t digits = strspn(word += is_marked, DIGITS);
	uint64_t seconds;

	if (number_scan(&word, 10, &seconds) || seconds > LAST_SECOND ||
	    (seconds && !is_marked && digits < LEAST_EPOCH_DIGITS))
		return false;
	*ns = seconds * NS_PER_SECOND;
	return !*scan_fraction(word, ns);
}

/* "2h" and "2h ago" are the same. */
static bool scan_age(const char *word, uint64_t now_ns, uint64_t *ns)
{
	const char *suffix = strstr(word, " ago");
	char age[64];

	snprintf(age, sizeof(age), "%.*s",
		 (int)(suffix && !suffix[strlen(" ago")] ? (size_t)(suffix - word) : strlen(word)),
		 word);
	*ns = 0;
	if (strcasecmp(word, "now") != 0 &&
	    (!age[strspn(age, DIGITS ".")] || !duration_scan(age, ns)))
		return false;
	*ns = now_ns - MIN(*ns, now_ns);
	return true;
}

/* Puts the date in place of a leading "today" or "yesterday". */
static const char *with_date(const char *word, uint64_t now_ns, char *text, size_t size)
{
	static const char *const days[] = { "today", "yesterday" };
	time_t now = (time_t)(now_ns / NS_PER_SECOND);
	struct tm day;

	for (size_t back = 0; back < ARRAY_SIZE(days); back++) {
		size_t length;

		if (strncasecmp(word, days[back], strlen(days[back])) != 0 ||
		    !localtime_r(&now, &day))
			continue;
		day.tm_mday -= (int)back;
		timegm(&day);
		length = strftime(text, size, "%F", &day);
		snprintf(text + length, size - length, "%s", word + strlen(days[back]));
		return text;
	}
	return word;
}

int moment_parse(const char *word, const struct moment *moment, uint64_t *ns)
{
	uint64_t now_ns = clock_ns(CLOCK_REALTIME);
	time_t near = (time_t)((moment->after_ns ?: now_ns) / NS_PER_SECOND);
	struct reading reading;
	struct tm today;
	char dated[128];

	if (scan_epoch(word, ns) || scan_age(word, now_ns, ns))
		return 0;
	if (localtime_r(&near, &today) &&
	    scan_calendar(with_date(word, now_ns, dated, sizeof(dated)), &today, &reading)) {
		if (reading.may_be_no_zone)
			return fail(
				"In %s '%s', what follows the last '-' could be a time or a zone. Write a range with both since and until, a date and a time as 2026-01-31T03:15, and a zone after those.",
				moment->what, word);
		if (reading.has_date ? to_ns(&reading, 0, moment->is_end, ns) :
				       place_time_of_day(&reading, moment, now_ns, ns))
			return 0;
	}
	if (*word && strlen(word) < LEAST_EPOCH_DIGITS && !word[strspn(word, DIGITS)])
		return fail(
			"%s '%s' could be a time of day, a date, an age or seconds since 1970. Write it like 03:15, 2026-01-31, 90s or @90.",
			moment->what, word);
	return fail(
		"%s takes a time such as 03:15, 2026-01-31T03:15:00, yesterday, 1h30m for so long ago, or seconds since 1970, not '%s'.",
		moment->what, word);
}
