// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/snoop/period.h"
#include "cmd/snoop/writer.h"
#include "print/diag.h"
#include "print/timestamp.h"

#define MOST_GAPS_NAMED 10

/* A recorder that is running has said so within this time. */
#define LONGEST_SILENCE_NS (3 * HEARTBEAT_NS)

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

/* For files that do not say when they were recorded. */
static void report_by_mads(const struct period *period, bool has_seen_end)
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
	else if (has_seen_end && query->mads.inputs.count > 1 &&
		 period->latest_ns < query->until_ns)
		notice("Note: the last MAD is at %s, and the files do not say whether recording went on.",
		       time_text(latest, "%FT%T", period->latest_ns));
}

static size_t name_gaps(const struct recorded *recorded, struct time_span window)
{
	char from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];
	struct time_span gap;
	size_t count = 0;

	for (; recorded_find_gap(recorded, window, &gap); window.first_ns = gap.last_ns + 1)
		if (++count <= MOST_GAPS_NAMED)
			notice("Nothing was recorded from %s to %s.",
			       time_text(from, "%FT%T", gap.first_ns),
			       time_text(to, "%FT%T", gap.last_ns));
	if (count > MOST_GAPS_NAMED)
		notice("Nor during %zu later times.", count - MOST_GAPS_NAMED);
	return count;
}

int period_report(const struct period *period, const struct recorded *recorded, bool has_seen_end)
{
	const struct query *query = period->query;
	bool is_set = is_named_as_in_set(query->mads.inputs.paths[0]);
	char text[TIME_TEXT_SIZE];
	struct time_span window;
	uint64_t end_ns;

	if (!recorded->is_stated) {
		report_by_mads(period, has_seen_end);
		return 0;
	}
	end_ns = recorded->spans[recorded->count - 1].last_ns;
	if (query->since_ns > MAX(end_ns, period->now_ns))
		return fail("'since' is %s, which is still to come.",
			    time_text(text, "%FT%T", query->since_ns));

	window.first_ns = query->since ? query->since_ns :
					 MIN(recorded->spans->first_ns, query->until_ns - 1);
	window.last_ns = MIN(query->until_ns, end_ns);
	/* A single file has an end of its own, where a set stands for a recorder that goes on. */
	if (has_seen_end && end_ns + LONGEST_SILENCE_NS < period->now_ns &&
	    (query->until || (query->since && (is_set || query->since_ns > end_ns))))
		window.last_ns = MIN(query->until_ns, period->now_ns);
	return name_gaps(recorded, window) && (query->since || query->until) ? -1 : 0;
}
