// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/histogram.h"
#include "base/memory.h"
#include "cmd/snoop/peer.h"
#include "cmd/snoop/summary.h"
#include "cmd/snoop/values.h"
#include "mad/classes.h"
#include "mad/filter.h"
#include "print/diag.h"
#include "print/duration.h"
#include "print/grid.h"

#define PEERS_SHOWN 10
#define CLASS_WIDTH 8
#define ADDRESS_WIDTH 39
#define COUNT_WIDTH 9
#define TIME_WIDTH 10
#define SHORT_TIME_WIDTH 7
#define UNANSWERED_WIDTH 11
#define NARROW_WIDTH 80
#define DECADES 7 /* under 10us, under 100us, ..., 1s and over */

enum tally {
	REQUESTS,
	REPLIES,
	ERRORS,
	TIMEOUTS,
	RESENDS,
	TALLIES
};

static const char *const tally_names[] = { "requests", "replies", "errors", "timeouts", "resends" };

static const struct {
	const char *heading, *key;
	unsigned int percent;
} quantiles[] = { { "median", "median_us", 50 },
		  { "p99", "p99_us", 99 },
		  { "worst", "max_us", 100 } };

struct attribute_row {
	uint8_t class;
	uint16_t attr;
	uint64_t tallies[TALLIES];
	uint64_t unanswered;
	struct histogram latency_us;
};

struct peer_row {
	uint64_t key;
	uint64_t errors, timeouts;
	char name[PEER_TEXT_SIZE];
};

/* The columns of one table. */
struct columns {
	int attr_width;
	bool tallies, unanswered, latency, histogram;
	bool is_narrow;
};

/* NULL if it is new and there is no room. */
static void *row_of(struct summary *summary, struct id_map *rows, uint64_t key, size_t size,
		    size_t limit)
{
	void *row = id_map_get(rows, key);

	if (!row && rows->used < limit) {
		row = zeroed(size);
		id_map_set(rows, key, row);
	}
	if (!row && !summary->has_overflowed)
		notice("Warning: the summary holds %d attributes and %d failing peers; further ones are left out.",
		       SUMMARY_MAX_KINDS, SUMMARY_MAX_PEERS);
	summary->has_overflowed |= !row;
	return row;
}

static uint64_t attribute_key(const struct sighting *sighting, uint16_t attr)
{
	return mad_class(sighting->record->data) << 16 | attr;
}

static void tally(struct summary *summary, const struct sighting *sighting, uint16_t attr,
		  enum tally what)
{
	struct attribute_row *kind = row_of(summary, &summary->attributes,
					    attribute_key(sighting, attr), sizeof(*kind),
					    SUMMARY_MAX_KINDS);

	if (!kind)
		return;
	kind->class = mad_class(sighting->record->data);
	kind->attr = attr;
	kind->tallies[what]++;
	if (what == REQUESTS) {
		kind->unanswered++;
		*sighting->exchange.is_awaited = true;
	}
	if (what == REPLIES && sighting->exchange.has_latency)
		histogram_add(&kind->latency_us, sighting->exchange.latency_ns / 1000);
}

/* A failure is laid at the other end of the link or, on a wire, at whoever reported it. */
static void count_failure(struct summary *summary, const struct sighting *sighting)
{
	bool is_timeout = sighting->record->origin.event == MAD_EVENT_TIMEOUT;
	struct peer peer = peer_of(sighting, true);
	uint64_t key = peer_hash(&peer);
	struct peer_row *row = row_of(summary, &summary->peers, key, sizeof(*row),
				      SUMMARY_MAX_PEERS);
	char text[PEER_TEXT_SIZE];

	tally(summary, sighting, sighting->exchange.asked_attr, is_timeout ? TIMEOUTS : ERRORS);
	if (!row)
		return;
	if (!*row->name)
		snprintf(row->name, sizeof(row->name), "%s", peer_text(text, &peer));
	row->key = key;
	++*(is_timeout ? &row->timeouts : &row->errors);
}

void summary_end_wait(struct summary *summary, const struct sighting *reply)
{
	struct attribute_row *kind = id_map_get(&summary->attributes,
						attribute_key(reply, reply->exchange.asked_attr));

	kind->unanswered--;
}

/* A reply counts under the attribute that was asked for, so a REJ under its REQ. */
void summary_count(struct summary *summary, const struct sighting *sighting)
{
	const struct exchange *exchange = &sighting->exchange;
	const struct mad_record *record = sighting->record;

	if (exchange->is_resend) {
		tally(summary, sighting,
		      exchange->is_request ? mad_attr(record->data) : exchange->asked_attr,
		      RESENDS);
		return;
	}
	if (exchange->is_reply)
		tally(summary, sighting, exchange->asked_attr, REPLIES);
	if (exchange->is_request)
		tally(summary, sighting, mad_attr(record->data), REQUESTS);
	if (mad_is_failure(&record->origin, record->data))
		count_failure(summary, sighting);
}

static void print_histogram(struct grid *grid, const struct histogram *latency_us)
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

static void print_quantile(struct grid *grid, const struct histogram *latency_us,
			   unsigned int percent, bool is_narrow)
{
	char text[DURATION_TEXT_SIZE];

	if (!latency_us->count)
		grid_value(grid, COLOR_NONE, is_narrow ? SHORT_TIME_WIDTH : TIME_WIDTH, "-");
	else if (is_narrow)
		grid_duration(grid, SHORT_TIME_WIDTH, histogram_percentile(latency_us, percent));
	else
		grid_value(grid, COLOR_NONE, TIME_WIDTH,
			   duration_text(text, histogram_percentile(latency_us, percent)));
}

static void print_kind_as_text(struct grid *grid, const struct attribute_row *kind,
			       const struct columns *columns)
{
	char text[MAD_LABEL_SIZE];

	grid_name(grid, COLOR_NONE, CLASS_WIDTH, mad_class_label(text, kind->class));
	grid_name(grid, COLOR_NONE, columns->attr_width,
		  mad_attr_label(text, kind->class, kind->attr));
	for (size_t i = 0; i < TALLIES && columns->tallies; i++)
		grid_number(grid, COUNT_WIDTH, kind->tallies[i]);
	if (columns->unanswered)
		grid_number(grid, UNANSWERED_WIDTH, kind->unanswered);
	for (size_t i = 0; i < ARRAY_SIZE(quantiles) && columns->latency; i++)
		print_quantile(grid, &kind->latency_us, quantiles[i].percent, columns->is_narrow);
	if (columns->histogram && kind->latency_us.count)
		print_histogram(grid, &kind->latency_us);
	grid_end_line(grid);
}

static void print_table(struct grid *grid, void **rows, size_t count, const struct columns *columns)
{
	grid_end_line(grid);
	grid_name(grid, COLOR_NONE, CLASS_WIDTH, "class");
	grid_name(grid, COLOR_NONE, columns->attr_width, "attribute");
	for (size_t i = 0; i < TALLIES && columns->tallies; i++)
		grid_value(grid, COLOR_NONE, COUNT_WIDTH, tally_names[i]);
	if (columns->unanswered)
		grid_value(grid, COLOR_NONE, UNANSWERED_WIDTH, "unanswered");
	for (size_t i = 0; i < ARRAY_SIZE(quantiles) && columns->latency; i++)
		grid_value(grid, COLOR_NONE, columns->is_narrow ? SHORT_TIME_WIDTH : TIME_WIDTH,
			   quantiles[i].heading);
	grid_text(grid, COLOR_NONE, "%s", columns->histogram ? "  10us...1s" : "");
	grid_end_line(grid);
	for (size_t i = 0; i < count; i++)
		print_kind_as_text(grid, rows[i], columns);
}

/* Scripts read the one wide table. People get it in two halves. */
static void print_kinds_as_text(struct grid *grid, void **rows, size_t count)
{
	bool is_terminal = isatty(STDOUT_FILENO);
	int width = (int)strlen("attribute");

	for (size_t i = 0; i < count; i++) {
		const struct attribute_row *kind = rows[i];

		width = MAX(width, (int)strlen(mad_attr_name(kind->class, kind->attr) ?: ""));
	}
	if (!is_terminal && !print_style.verbose) {
		print_table(grid, rows, count,
			    &(struct columns){ width, .tallies = true, .latency = true });
		return;
	}
	width = MIN(width, NARROW_WIDTH - CLASS_WIDTH - TALLIES * COUNT_WIDTH);
	print_table(grid, rows, count, &(struct columns){ width, .tallies = true });
	print_table(grid, rows, count,
		    &(struct columns){ width, .unanswered = print_style.verbose, .latency = true,
				       .histogram = is_terminal, .is_narrow = true });
}

static void print_kind_as_json(const struct attribute_row *kind)
{
	print_row_begin();
	print_json_string("event", "summary");
	values_print_kind(kind->class, kind->attr);
	for (size_t i = 0; i < TALLIES; i++)
		print_json_uint(tally_names[i], kind->tallies[i]);
	print_json_uint("unanswered", kind->unanswered);
	for (size_t i = 0; kind->latency_us.count && i < ARRAY_SIZE(quantiles); i++)
		print_json_uint(quantiles[i].key,
				histogram_percentile(&kind->latency_us, quantiles[i].percent));
	print_row_end();
}

static void print_peer(struct grid *grid, const struct peer_row *peer)
{
	if (!print_style.json) {
		grid_text(grid, COLOR_NONE, "%-*s", ADDRESS_WIDTH, peer->name);
		grid_number(grid, COUNT_WIDTH, peer->errors);
		grid_number(grid, COUNT_WIDTH, peer->timeouts);
		grid_end_line(grid);
		return;
	}
	print_row_begin();
	print_json_string("event", "summary-peer");
	print_json_string("peer", peer->name);
	print_json_uint("errors", peer->errors);
	print_json_uint("timeouts", peer->timeouts);
	print_row_end();
}

static int by_class_and_attr(const void *a, const void *b)
{
	const struct attribute_row *first = *(struct attribute_row *const *)a,
				   *second = *(struct attribute_row *const *)b;

	return first->class - second->class ?: first->attr - second->attr;
}

static int by_failures(const void *a, const void *b)
{
	const struct peer_row *first = *(void *const *)a, *second = *(void *const *)b;

	if (first->errors + first->timeouts != second->errors + second->timeouts)
		return first->errors + first->timeouts < second->errors + second->timeouts ? 1 : -1;
	return first->key < second->key ? -1 : 1;
}

void summary_print(const struct summary *summary)
{
	void **kinds = id_map_sorted(&summary->attributes, by_class_and_attr);
	void **peers = id_map_sorted(&summary->peers, by_failures);
	struct grid grid = GRID_IN_LINES;

	if (!print_style.json)
		print_kinds_as_text(&grid, kinds, summary->attributes.used);
	for (size_t i = 0; print_style.json && i < summary->attributes.used; i++)
		print_kind_as_json(kinds[i]);

	if (summary->peers.used && !print_style.json) {
		grid_end_line(&grid);
		grid_name(&grid, COLOR_NONE, ADDRESS_WIDTH, "peers with most failures");
		grid_value(&grid, COLOR_NONE, COUNT_WIDTH, "errors");
		grid_value(&grid, COLOR_NONE, COUNT_WIDTH, "timeouts");
		grid_end_line(&grid);
	}
	for (size_t i = 0; i < MIN(summary->peers.used, PEERS_SHOWN); i++)
		print_peer(&grid, peers[i]);
	free(kinds);
	free(peers);
}

void summary_free(struct summary *summary)
{
	id_map_free(&summary->attributes, free);
	id_map_free(&summary->peers, free);
}
