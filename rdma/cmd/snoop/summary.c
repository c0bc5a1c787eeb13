// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/snoop/summary.h"
#include "event/values.h"
#include "mad/classes.h"
#include "print/grid.h"

#define PEERS_SHOWN 10
#define CLASS_WIDTH 8
#define ADDRESS_WIDTH 39
#define COUNT_WIDTH 9
#define TIME_WIDTH 7
#define UNANSWERED_WIDTH 11
#define WIDEST_ATTRIBUTE (80 - CLASS_WIDTH - UNANSWERED * COUNT_WIDTH)
#define DECADES 7 /* under 10us, under 100us, ..., 1s and over */

static const char *const count_names[] = { "requests", "replies", "errors",
					   "timeouts", "resends", "unanswered" };

static const struct {
	const char *heading, *key;
	unsigned int percent;
} quantiles[] = { { "median", "median_us", 50 },
		  { "p99", "p99_us", 99 },
		  { "worst", "max_us", 100 } };

static struct tally_row *count(struct tallies *summary, const struct event *event, uint16_t attr,
			       enum tally_count what)
{
	struct tally_row *row = tally_of_attribute(summary, mad_class(event->mad->record->data),
						   attr);

	row->tally.events++;
	row->tally.counts[what]++;
	return row;
}

static void count_reply(struct tallies *summary, const struct event *event)
{
	const struct exchange *exchange = &event->mad->exchange;
	struct tally_row *row = count(summary, event, exchange->asked_attr, REPLIES);

	if (exchange->has_latency) {
		row->latency_us = row->latency_us ?: zeroed(sizeof(*row->latency_us));
		histogram_add(row->latency_us, exchange->latency_ns / 1000);
	}
}

/* A reply counts under the attribute that was asked for, so a REJ under its REQ. */
void summary_count(struct tallies *summary, const struct event *event)
{
	const struct exchange *exchange = &event->mad->exchange;
	const struct mad_record *record = event->mad->record;

	if (exchange->is_resend) {
		count(summary, event,
		      exchange->is_request ? mad_attr(record->data) : exchange->asked_attr,
		      RESENDS);
		return;
	}
	if (exchange->is_reply)
		count_reply(summary, event);
	if (exchange->is_request) {
		count(summary, event, mad_attr(record->data), REQUESTS)->tally.counts[UNANSWERED]++;
		*exchange->is_awaited = true;
	}
	if (event->severity != SEVERITY_INFO) {
		/* On a wire, a failure is attributed to whoever reported it. */
		struct peer peer = peer_of(event->mad, true);

		count(summary, event, exchange->asked_attr,
		      record->origin.event == MAD_EVENT_TIMEOUT ? TIMEOUTS : ERRORS);
		tally_add(&tally_of_peer(summary, &peer)->tally, event);
	}
}

/* Its request's row may have been forgotten since. */
void summary_end_wait(struct tallies *summary, const struct decoded_mad *reply)
{
	struct tally_row *row = id_map_get(&summary->rows[BY_ATTRIBUTE],
					   mad_class(reply->record->data) << TALLY_CLASS_SHIFT |
						   reply->exchange.asked_attr);

	if (row && row->tally.counts[UNANSWERED])
		row->tally.counts[UNANSWERED]--;
}

static void draw_histogram(struct grid *grid, const struct histogram *latency_us)
{
	static const char levels[] = " .:-=+*#";
	uint64_t below = 0, limit = 1;

	grid_text(grid, COLOR_NONE, "  |");
	for (int decade = 1; decade <= DECADES; decade++) {
		uint64_t total = decade < DECADES ? histogram_count_below(latency_us, limit *= 10) :
						    latency_us->count;

		/* Rounded up, so that a single slow reply shows. */
		grid_text(grid, COLOR_NONE, "%c",
			  levels[((total - below) * (strlen(levels) - 1) + latency_us->count - 1) /
				 latency_us->count]);
		below = total;
	}
	grid_text(grid, COLOR_NONE, "|");
}

/* These two draw the headings if @row is NULL. */
static void draw_counts(struct grid *grid, const struct tally_row *row)
{
	for (size_t i = 0; i < UNANSWERED; i++) {
		if (row)
			grid_number(grid, COUNT_WIDTH, row->tally.counts[i]);
		else
			grid_value(grid, COLOR_NONE, COUNT_WIDTH, count_names[i]);
	}
}

static void draw_latencies(struct grid *grid, const struct tally_row *row)
{
	if (row)
		grid_number(grid, UNANSWERED_WIDTH, row->tally.counts[UNANSWERED]);
	else
		grid_value(grid, COLOR_NONE, UNANSWERED_WIDTH, count_names[UNANSWERED]);
	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++) {
		if (row && row->latency_us)
			grid_duration(grid, TIME_WIDTH,
				      histogram_percentile(row->latency_us, quantiles[i].percent));
		else
			grid_value(grid, COLOR_NONE, TIME_WIDTH, row ? "-" : quantiles[i].heading);
	}
	if (!row)
		grid_text(grid, COLOR_NONE, "  10us...1s");
	else if (row->latency_us)
		draw_histogram(grid, row->latency_us);
}

static void draw_attributes(struct grid *grid, struct tally_row **rows, size_t count,
			    void (*draw)(struct grid *grid, const struct tally_row *row))
{
	int width = (int)strlen("attribute");
	char text[MAD_LABEL_SIZE];

	for (size_t i = 0; i < count; i++)
		width = MAX(width, (int)strlen(mad_attr_label(
					   text, rows[i]->key >> TALLY_CLASS_SHIFT, rows[i]->key)));
	width = MIN(width, WIDEST_ATTRIBUTE);
	grid_end_line(grid);
	grid_text(grid, COLOR_NONE, "%-*s%-*s", CLASS_WIDTH, "class", width, "attribute");
	draw(grid, NULL);
	grid_end_line(grid);
	for (size_t i = 0; i < count; i++) {
		uint8_t class = rows[i]->key >> TALLY_CLASS_SHIFT;

		grid_name(grid, COLOR_NONE, CLASS_WIDTH, mad_class_label(text, class));
		grid_name(grid, COLOR_NONE, width, mad_attr_label(text, class, rows[i]->key));
		draw(grid, rows[i]);
		grid_end_line(grid);
	}
}

static void print_as_text(struct tally_row **attributes, size_t count, struct tally_row **peers,
			  size_t peer_count)
{
	struct grid grid = GRID_IN_LINES;

	draw_attributes(&grid, attributes, count, draw_counts);
	draw_attributes(&grid, attributes, count, draw_latencies);
	if (peer_count)
		out_format("\n%-*s%*s%*s\n", ADDRESS_WIDTH, "peers with most failures", COUNT_WIDTH,
			   "errors", COUNT_WIDTH, "timeouts");
	for (size_t i = 0; i < peer_count; i++) {
		grid_text(&grid, COLOR_NONE, "%-*s", ADDRESS_WIDTH, peers[i]->name);
		grid_number(&grid, COUNT_WIDTH, peers[i]->tally.counts[ERRORS]);
		grid_number(&grid, COUNT_WIDTH, peers[i]->tally.counts[TIMEOUTS]);
		grid_end_line(&grid);
	}
}

static void print_as_json(struct tally_row **attributes, size_t count, struct tally_row **peers,
			  size_t peer_count)
{
	for (struct tally_row **row = attributes; row < attributes + count; row++) {
		print_row_begin();
		print_json_string("event", "summary");
		values_print_kind((*row)->key >> TALLY_CLASS_SHIFT, (*row)->key);
		for (size_t i = 0; i < ARRAY_SIZE(count_names); i++)
			print_json_uint(count_names[i], (*row)->tally.counts[i]);
		for (size_t i = 0; (*row)->latency_us && i < ARRAY_SIZE(quantiles); i++)
			print_json_uint(
				quantiles[i].key,
				histogram_percentile((*row)->latency_us, quantiles[i].percent));
		print_row_end();
	}
	for (size_t i = 0; i < peer_count; i++) {
		print_row_begin();
		print_json_string("event", "summary-peer");
		print_json_string("peer", peers[i]->name);
		print_json_uint("errors", peers[i]->tally.counts[ERRORS]);
		print_json_uint("timeouts", peers[i]->tally.counts[TIMEOUTS]);
		print_row_end();
	}
}

static int by_key(const void *a, const void *b)
{
	return (*(struct tally_row *const *)a)->key < (*(struct tally_row *const *)b)->key ? -1 : 1;
}

void summary_print(const struct tallies *summary)
{
	struct tally_row **attributes =
		(struct tally_row **)id_map_sorted(&summary->rows[BY_ATTRIBUTE], by_key);
	struct tally_row **peers = tallies_sorted(summary, BY_PEER);

	(print_style.json ? print_as_json :
			    print_as_text)(attributes, summary->rows[BY_ATTRIBUTE].used, peers,
					   MIN(summary->rows[BY_PEER].used, PEERS_SHOWN));
	free(attributes);
	free(peers);
}
