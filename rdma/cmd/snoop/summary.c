// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/histogram.h"
#include "base/memory.h"
#include "cmd/snoop/summary.h"
#include "mad/classes.h"
#include "mad/filter.h"
#include "out/diag.h"
#include "out/duration.h"
#include "out/grid.h"
#include "table/address.h"

#define PEERS_SHOWN 10
#define CLASS_WIDTH 8
#define ADDRESS_WIDTH 39
#define COUNT_WIDTH 9
#define TIME_WIDTH 10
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
	struct histogram latency_us;
};

struct peer_row {
	struct mad_address address;
	uint64_t errors, timeouts;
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

static void tally(struct summary *summary, const struct sighting *sighting, uint16_t attr,
		  enum tally what)
{
	uint8_t class = mad_class(sighting->record->data);
	struct attribute_row *kind = row_of(summary, &summary->attributes, class << 16 | attr,
					    sizeof(*kind), SUMMARY_MAX_KINDS);

	if (!kind)
		return;
	kind->class = class;
	kind->attr = attr;
	kind->tallies[what]++;
	if (what == REPLIES && sighting->exchange.has_latency)
		histogram_add(&kind->latency_us, sighting->exchange.latency_ns / 1000);
}

/* A failure is laid at the other end of the link or, on a wire, at whoever reported it. */
static void count_failure(struct summary *summary, const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;
	bool is_timeout = record->origin.event == MAD_EVENT_TIMEOUT;
	const struct mad_address *address = record->origin.direction == MAD_TX ?
						    &record->destination :
						    &record->source;
	struct peer_row *peer = row_of(summary, &summary->peers, address_hash(address),
				       sizeof(*peer), SUMMARY_MAX_PEERS);

	tally(summary, sighting, sighting->exchange.asked_attr, is_timeout ? TIMEOUTS : ERRORS);
	if (!peer)
		return;
	peer->address = *address;
	++*(is_timeout ? &peer->timeouts : &peer->errors);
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

static void print_name(struct grid *grid, const char *name, unsigned int number, int width)
{
	char digits[sizeof("0xffffffff")];

	snprintf(digits, sizeof(digits), "0x%02x", number);
	grid_name(grid, COLOR_NONE, width, name ?: digits);
}

static void print_kind_as_text(struct grid *grid, const struct attribute_row *kind, int attr_width,
			       bool with_histogram)
{
	const char *class = mad_class_name(kind->class);
	char text[DURATION_TEXT_SIZE];

	print_name(grid, class && strcmp(class, "Vendor") != 0 ? class : NULL, kind->class,
		   CLASS_WIDTH);
	print_name(grid, mad_attr_name(kind->class, kind->attr), kind->attr, attr_width);
	for (size_t i = 0; i < TALLIES; i++)
		grid_number(grid, COUNT_WIDTH, kind->tallies[i]);
	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++)
		grid_value(grid, COLOR_NONE, TIME_WIDTH,
			   kind->latency_us.count ?
				   duration_text(text, histogram_percentile(&kind->latency_us,
									    quantiles[i].percent)) :
				   "-");
	if (with_histogram && kind->latency_us.count)
		print_histogram(grid, &kind->latency_us);
	grid_end_line(grid);
}

static void print_kinds_as_text(struct grid *grid, void **rows, size_t count)
{
	bool with_histogram = isatty(STDOUT_FILENO);
	int attr_width = (int)strlen("attribute");

	for (size_t i = 0; i < count; i++) {
		const struct attribute_row *kind = rows[i];

		attr_width = MAX(attr_width,
				 (int)strlen(mad_attr_name(kind->class, kind->attr) ?: ""));
	}
	grid_end_line(grid);
	grid_name(grid, COLOR_NONE, CLASS_WIDTH, "class");
	grid_name(grid, COLOR_NONE, attr_width, "attribute");
	for (size_t i = 0; i < TALLIES; i++)
		grid_value(grid, COLOR_NONE, COUNT_WIDTH, tally_names[i]);
	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++)
		grid_value(grid, COLOR_NONE, TIME_WIDTH, quantiles[i].heading);
	grid_text(grid, COLOR_NONE, "%s", with_histogram ? "  10us...1s" : "");
	grid_end_line(grid);
	for (size_t i = 0; i < count; i++)
		print_kind_as_text(grid, rows[i], attr_width, with_histogram);
}

static void print_kind_as_json(const struct attribute_row *kind)
{
	const char *class = mad_class_name(kind->class),
		   *attr = mad_attr_name(kind->class, kind->attr);

	print_row_begin();
	print_json_string("event", "summary");
	print_json_uint("class", kind->class);
	if (class)
		print_json_string("class_name", class);
	print_json_uint("attr", kind->attr);
	if (attr)
		print_json_string("attr_name", attr);
	for (size_t i = 0; i < TALLIES; i++)
		print_json_uint(tally_names[i], kind->tallies[i]);
	for (size_t i = 0; kind->latency_us.count && i < ARRAY_SIZE(quantiles); i++)
		print_json_uint(quantiles[i].key,
				histogram_percentile(&kind->latency_us, quantiles[i].percent));
	print_row_end();
}

static void print_peer(struct grid *grid, const struct peer_row *peer)
{
	char text[ADDRESS_TEXT_SIZE];

	if (!print_style.json) {
		grid_name(grid, COLOR_NONE, ADDRESS_WIDTH, address_text(text, &peer->address));
		grid_number(grid, COUNT_WIDTH, peer->errors);
		grid_number(grid, COUNT_WIDTH, peer->timeouts);
		grid_end_line(grid);
		return;
	}
	print_row_begin();
	print_json_string("event", "summary-peer");
	print_json_string("peer", address_text(text, &peer->address));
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
	return address_hash(&first->address) < address_hash(&second->address) ? -1 : 1;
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
