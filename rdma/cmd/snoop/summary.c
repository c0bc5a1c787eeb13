// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "out/diag.h"
#include "base/histogram.h"
#include "mad/classes.h"
#include "mad/filter.h"
#include "out/output.h"
#include "out/print.h"
#include "cmd/snoop/address.h"
#include "cmd/snoop/line.h"
#include "cmd/snoop/summary.h"

#define PEERS_SHOWN 10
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

struct kind {
	uint8_t class;
	uint16_t attr;
	uint64_t tallies[TALLIES];
	struct histogram latency_us;
};

struct peer {
	struct mad_address address;
	uint64_t hash;
	uint64_t errors, timeouts;
};

static struct {
	struct kind *kinds[SUMMARY_MAX_KINDS];
	size_t kind_count;
	/* Open addressing, at most half full. */
	struct peer peers[2 * SUMMARY_MAX_PEERS];
	size_t peer_count;
	bool has_overflowed;
} summary;

static void *overflow(void)
{
	if (!summary.has_overflowed)
		notice("Warning: the summary holds %d attributes and %d failing peers; further ones are "
		       "left out.",
		       SUMMARY_MAX_KINDS, SUMMARY_MAX_PEERS);
	summary.has_overflowed = true;
	return NULL;
}

static struct kind *kind_of(uint8_t class, uint16_t attr)
{
	struct kind *kind;

	for (size_t i = 0; i < summary.kind_count; i++)
		if (summary.kinds[i]->class == class && summary.kinds[i]->attr == attr)
			return summary.kinds[i];
	if (summary.kind_count == SUMMARY_MAX_KINDS)
		return overflow();
	kind = summary.kinds[summary.kind_count++] = zeroed(sizeof(*kind));
	kind->class = class;
	kind->attr = attr;
	return kind;
}

static uint64_t failures(const struct peer *peer)
{
	return peer->errors + peer->timeouts;
}

static struct peer *peer_of(const struct mad_address *address)
{
	uint64_t hash = address_hash(address);
	size_t slot = hash % ARRAY_SIZE(summary.peers);

	while (failures(&summary.peers[slot]) && summary.peers[slot].hash != hash)
		slot = (slot + 1) % ARRAY_SIZE(summary.peers);
	if (!failures(&summary.peers[slot])) {
		if (summary.peer_count == SUMMARY_MAX_PEERS)
			return overflow();
		summary.peer_count++;
		summary.peers[slot] = (struct peer){ .address = *address, .hash = hash };
	}
	return &summary.peers[slot];
}

static void tally(const struct sighting *sighting, uint16_t attr, enum tally what)
{
	struct kind *kind = kind_of(mad_class(sighting->record->data), attr);

	if (!kind)
		return;
	kind->tallies[what]++;
	if (what == REPLIES && sighting->exchange.has_latency)
		histogram_add(&kind->latency_us, sighting->exchange.latency_ns / 1000);
}

/* A failure is laid at the other end of the link or, on a wire, at whoever reported it. */
static void count_failure(const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;
	bool is_timeout = record->origin.event == MAD_EVENT_TIMEOUT;
	struct peer *peer = peer_of(record->origin.direction == MAD_TX ? &record->destination :
									 &record->source);

	tally(sighting, sighting->exchange.asked_attr, is_timeout ? TIMEOUTS : ERRORS);
	if (peer)
		++*(is_timeout ? &peer->timeouts : &peer->errors);
}

/* A reply counts under the attribute that was asked for, so a REJ under its REQ. */
void summary_count(const struct sighting *sighting)
{
	const struct exchange *exchange = &sighting->exchange;
	const struct mad_record *record = sighting->record;

	if (exchange->is_resend) {
		tally(sighting,
		      exchange->is_request ? mad_attr(record->data) : exchange->asked_attr,
		      RESENDS);
		return;
	}
	if (exchange->is_reply)
		tally(sighting, exchange->asked_attr, REPLIES);
	if (exchange->is_request)
		tally(sighting, mad_attr(record->data), REQUESTS);
	if (mad_is_failure(&record->origin, record->data))
		count_failure(sighting);
}

static void print_histogram(const struct histogram *latency_us)
{
	static const char levels[] = " .:-=+*#";
	uint64_t below = 0, limit = 1;

	out_string("  |");
	for (int decade = 1; decade <= DECADES; decade++) {
		uint64_t total = decade < DECADES ? histogram_count_below(latency_us, limit *= 10) :
						    latency_us->count;

		/* Rounded up, so that a single slow reply shows. */
		out_char(levels[((total - below) * (strlen(levels) - 1) + latency_us->count - 1) /
				latency_us->count]);
		below = total;
	}
	out_char('|');
}

static void print_name(const char *name, unsigned int number, int width)
{
	if (name)
		out_format("%-*s", width, name);
	else
		out_format("0x%-*.2x", width - 2, number);
}

static void print_kind_as_text(const struct kind *kind, int attr_width, bool with_histogram)
{
	const char *class = mad_class_name(kind->class);

	print_name(class && strcmp(class, "Vendor") != 0 ? class : NULL, kind->class, 8);
	print_name(mad_attr_name(kind->class, kind->attr), kind->attr, attr_width);
	for (size_t i = 0; i < TALLIES; i++)
		out_format(" %8" PRIu64, kind->tallies[i]);
	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++)
		out_format(" %9s", kind->latency_us.count ?
					   duration_text(histogram_percentile(
						   &kind->latency_us, quantiles[i].percent)) :
					   "-");
	if (with_histogram && kind->latency_us.count)
		print_histogram(&kind->latency_us);
	out_char('\n');
}

static void print_kinds_as_text(void)
{
	bool with_histogram = isatty(STDOUT_FILENO);
	int attr_width = (int)strlen("attribute");

	for (size_t i = 0; i < summary.kind_count; i++)
		attr_width = MAX(
			attr_width,
			(int)strlen(
				mad_attr_name(summary.kinds[i]->class, summary.kinds[i]->attr) ?:
												 ""));

	out_format("\n%-8s%-*s", "class", attr_width, "attribute");
	for (size_t i = 0; i < TALLIES; i++)
		out_format(" %8s", tally_names[i]);
	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++)
		out_format(" %9s", quantiles[i].heading);
	out_string(with_histogram ? "  10us...1s\n" : "\n");
	for (size_t i = 0; i < summary.kind_count; i++)
		print_kind_as_text(summary.kinds[i], attr_width, with_histogram);
}

static void print_kind_as_json(const struct kind *kind)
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

static void print_peer(const struct peer *peer)
{
	if (!print_style.json) {
		out_format("%-39s %8" PRIu64 " %8" PRIu64 "\n", address_text(&peer->address),
			   peer->errors, peer->timeouts);
		return;
	}
	print_row_begin();
	print_json_string("event", "summary-peer");
	print_json_string("peer", address_text(&peer->address));
	print_json_uint("errors", peer->errors);
	print_json_uint("timeouts", peer->timeouts);
	print_row_end();
}

static int by_class_and_attr(const void *a, const void *b)
{
	const struct kind *first = *(struct kind *const *)a, *second = *(struct kind *const *)b;

	return first->class - second->class ?: first->attr - second->attr;
}

static int by_failures(const void *a, const void *b)
{
	const struct peer *first = a, *second = b;

	if (failures(first) != failures(second))
		return failures(first) < failures(second) ? 1 : -1;
	return (first->hash > second->hash) - (first->hash < second->hash);
}

void summary_print(void)
{
	qsort(summary.kinds, summary.kind_count, sizeof(struct kind *), by_class_and_attr);
	qsort(summary.peers, ARRAY_SIZE(summary.peers), sizeof(summary.peers[0]), by_failures);

	if (!print_style.json)
		print_kinds_as_text();
	for (size_t i = 0; print_style.json && i < summary.kind_count; i++)
		print_kind_as_json(summary.kinds[i]);

	if (summary.peer_count && !print_style.json)
		out_format("\n%-39s %8s %8s\n", "peers with most failures", "errors", "timeouts");
	for (size_t i = 0; i < MIN(summary.peer_count, PEERS_SHOWN); i++)
		print_peer(&summary.peers[i]);
}

void summary_forget(void)
{
	while (summary.kind_count)
		free(summary.kinds[--summary.kind_count]);
	memset(&summary, 0, sizeof(summary));
}
