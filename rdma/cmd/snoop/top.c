// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "cmd/snoop/top.h"
#include "collect/mad/mad.h"
#include "mad/header.h"
#include "print/output.h"

static void end_interval(struct top *top, uint64_t length_ns)
{
	uint64_t drops = stream_dropped(top->stream);

	top_show(top, length_ns, drops - MIN(drops, top->drops_before));
	if (top->is_live)
		out_flush();
	top->drops_before = drops;
	top->total = (struct tally){ 0 };
	tallies_clear(&top->tallies);
}

/* A few MADs in the last moment would make a huge rate, so it counts as a second at least. */
void top_end(struct top *top, uint64_t now_ns)
{
	uint64_t length_ns = MAX(now_ns, top->latest_ns) - top->start_ns;

	if (top->total.events)
		end_interval(top, MAX(length_ns, MIN(top->interval_ns, NS_PER_SECOND)));
}

/* Records come a little out of order, but more than that is a clock that was set back. */
static void follow_clock(struct top *top, uint64_t now_ns)
{
	if (now_ns + NS_PER_SECOND >= top->latest_ns)
		return;
	top_end(top, 0);
	top->start_ns = top->latest_ns = now_ns;
}

/* Intervals that pass all at once, as a file's empty ones do, are left out. */
static bool advance(struct top *top, uint64_t now_ns)
{
	if (!top->has_begun)
		top->start_ns = now_ns;
	top->has_begun = true;
	top->latest_ns = MAX(top->latest_ns, now_ns);
	if (now_ns < top->start_ns || now_ns - top->start_ns < top->interval_ns)
		return false;
	end_interval(top, top->interval_ns);
	top->start_ns = now_ns - (now_ns - top->start_ns) % top->interval_ns;
	return true;
}

bool top_count(struct top *top, const struct event *event)
{
	const struct exchange *exchange = &event->mad->exchange;
	const uint8_t *mad = event->mad->record->data;
	/* On a wire, both a request and its reply are attributed to whoever asked. */
	struct peer peer = peer_of(event->mad,
				   !event->mad->parts.is_response && !exchange->is_reply);
	uint16_t attr = exchange->is_request ? mad_attr(mad) : exchange->asked_attr;
	bool has_shown;

	/* A live one may be late; the ticks follow the clock there. */
	if (!top->is_live)
		follow_clock(top, event->time_ns);
	has_shown = advance(top, event->time_ns);
	tally_add(&top->total, event);
	tally_add(&tally_of_peer(&top->tallies, &peer)->tally, event);
	tally_add(&tally_of_attribute(&top->tallies, mad_class(mad), attr)->tally, event);
	if (event->pid)
		tally_add(&tally_of_process(&top->tallies, event->pid, event->comm)->tally, event);
	return has_shown;
}

/* It goes by the events' times, so it lags as they do. */
uint64_t top_tick(struct top *top)
{
	uint64_t now_ns = clock_ns(CLOCK_REALTIME) - MAD_DELAY_NS;
	bool is_first = !top->has_begun;

	follow_clock(top, now_ns);
	advance(top, now_ns);
	if (is_first && top->draws)
		top_show(top, top->interval_ns, 0);
	return clock_ns(CLOCK_MONOTONIC) + top->start_ns + top->interval_ns - now_ns;
}
