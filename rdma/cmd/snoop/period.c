// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/snoop/period.h"
#include "out/diag.h"
#include "out/timestamp.h"

enum timing period_place(struct period *period, uint64_t time_ns)
{
	const struct query *query = period->query;

	period->earliest_ns = MIN(period->earliest_ns ?: time_ns, time_ns);
	period->latest_ns = MAX(period->latest_ns, time_ns);
	/* To the microsecond, as times are shown. */
	if (time_ns < query->since_ns || time_ns - time_ns % 1000 > query->until_ns)
		return TIMING_OUTSIDE;
	period->first_ns = period->first_ns ?: time_ns;
	return query->duration_ns && time_ns > period->first_ns &&
			       time_ns - period->first_ns > query->duration_ns ?
		       TIMING_OVER :
		       TIMING_WITHIN;
}

void period_report(const struct period *period, bool has_seen_end)
{
	const struct query *query = period->query;
	char earliest[TIME_TEXT_SIZE], latest[TIME_TEXT_SIZE];

	if (!period->latest_ns || (!query->since && !query->until))
		return;
	if (!has_seen_end && query->since && period->earliest_ns > query->since_ns)
		notice("Note: 'since' lies before the first MAD, which is at %s.",
		       time_text(earliest, "%FT%T", period->earliest_ns));
	else if (has_seen_end &&
		 (!period->first_ns || (query->since && period->earliest_ns > query->since_ns)))
		notice("Note: %s; the capture runs from %s to %s.",
		       period->first_ns ? "'since' lies before the first MAD" :
					  "no MAD lies in that time",
		       time_text(earliest, "%FT%T", period->earliest_ns),
		       time_text(latest, "%FT%T", period->latest_ns));
}
