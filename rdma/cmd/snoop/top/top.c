// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "cmd/snoop/peer.h"
#include "cmd/snoop/top/top.h"
#include "mad/classes.h"
#include "print/diag.h"
#include "print/output.h"

/* On a wire, both a request and its reply are attributed to whoever asked. */
static struct ranked *peer_row(struct ranking *table, const struct sighting *sighting)
{
	struct peer peer = peer_of(sighting, !sighting->dissection.is_response &&
						     !sighting->exchange.is_reply);
	uint64_t key = peer_hash(&peer);
	char text[PEER_TEXT_SIZE];

	return ranking_find(table, key) ?: ranking_add(table, key, peer_text(text, &peer));
}

static struct ranked *attribute_row(struct ranking *table, const struct sighting *sighting)
{
	const uint8_t *mad = sighting->record->data;
	uint16_t attr = sighting->exchange.is_request ? mad_attr(mad) :
							sighting->exchange.asked_attr;
	uint64_t key = mad_class(mad) << TOP_CLASS_SHIFT | attr;
	struct ranked *row = ranking_find(table, key);
	char class[MAD_LABEL_SIZE], name[MAD_LABEL_SIZE], text[2 * MAD_LABEL_SIZE];

	if (row)
		return row;
	snprintf(text, sizeof(text), "%s %s", mad_class_label(class, mad_class(mad)),
		 mad_attr_label(name, mad_class(mad), attr));
	return ranking_add(table, key, text);
}

/* A process that runs another program is another row. */
static struct ranked *process_row(struct ranking *table, const struct sighting *sighting)
{
	const struct mad_process *process = &sighting->record->process;
	uint64_t key = 0;

	if (!process->pid)
		return NULL;
	for (const char *c = process->comm; *c; c++)
		key = hash_mix(key, *c);
	key = key << 32 | process->pid;
	return ranking_find(table, key) ?: ranking_add(table, key, process->comm);
}

static void end_interval(struct top *top, uint64_t length_ns)
{
	uint64_t drops = top->source->dropped(top->source);

	for (size_t i = 0; i < TOP_TABLES && !top->has_warned; i++) {
		top->has_warned = top->tables[i].has_forgotten;
		if (top->has_warned)
			notice("Warning: a table of top holds %d rows, and forgets the quieter half when it is full.",
			       RANKING_MAX_ROWS);
	}
	top_show(top, length_ns, drops - MIN(drops, top->drops_before));
	if (top->source->name)
		out_flush();
	top->drops_before = drops;
	top->total = (struct load){ 0 };
	for (size_t i = 0; i < TOP_TABLES; i++)
		ranking_clear(&top->tables[i]);
}

/* A few MADs in the last moment would make a huge rate, so it counts as a second at least. */
void top_end(struct top *top, uint64_t now_ns)
{
	uint64_t length_ns = MAX(now_ns, top->latest_ns) - top->start_ns;

	if (top->total.mads || top->total.timeouts || top->total.errors)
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

bool top_count(struct top *top, const struct sighting *sighting)
{
	static struct ranked *(*const row_of[])(struct ranking *, const struct sighting *) = {
		[TOP_PEERS] = peer_row,
		[TOP_ATTRIBUTES] = attribute_row,
		[TOP_PROCESSES] = process_row,
	};
	bool has_shown;

	/* A live one may be late; the ticks follow the clock there. */
	if (!top->source->name)
		follow_clock(top, sighting->record->time_ns);
	has_shown = advance(top, sighting->record->time_ns);
	load_add(&top->total, sighting);
	for (size_t i = 0; i < TOP_TABLES; i++) {
		struct ranked *row = row_of[i](&top->tables[i], sighting);

		if (row)
			load_add(&row->load, sighting);
	}
	return has_shown;
}

uint64_t top_tick(struct top *top, uint64_t now_ns)
{
	bool is_first = !top->has_begun;

	follow_clock(top, now_ns);
	advance(top, now_ns);
	if (is_first && top->draws)
		top_show(top, top->interval_ns, 0);
	return top->start_ns + top->interval_ns;
}
