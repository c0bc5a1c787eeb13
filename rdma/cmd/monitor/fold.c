// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "cmd/monitor/fold.h"
#include "sys/loop.h"

/* A storm that goes on gets a line after this long, and then ever more seldom. */
#define FIRST_SPAN_NS (10 * NS_PER_SECOND)
#define LONGEST_SPAN_NS (600 * NS_PER_SECOND)

#define MOST_PROCESSES 1024

struct folded {
	struct event *event; /* the first */
	uint64_t key;
	uint64_t count, last_time_ns;
	uint64_t opened_ns, added_ns, span_ns;
	bool is_closed;
	struct peer_list peers;
	struct id_map pids;
};

static uint64_t hash_text(uint64_t hash, const char *text)
{
	for (; text && *text; text++)
		hash = hash_mix(hash, *text);
	return hash_mix(hash, 0);
}

/* Outside any job, the ranks of one program count as one. */
static uint64_t key_of(const struct event *event)
{
	uint64_t key = hash_mix(hash_mix(event->fault, event->severity), event->link.port);

	return hash_text(hash_text(hash_text(key, event->type), event->link.name),
			 event->job ?: event->comm);
}

static void insert_field(struct event *event, struct event_field field)
{
	size_t at = 0;

	while (event->fields[at++].type != EVENT_TALLY)
		continue;
	memmove(event->fields + at + 1, event->fields + at,
		(event->field_count++ - at) * sizeof(field));
	event->fields[at] = field;
}

static void print_first(struct fold *fold)
{
	struct folded *line = fold->lines[0];
	struct event *event = line->event;
	uint64_t now_ns = clock_ns(CLOCK_REALTIME);

	if (line->pids.used > 1)
		insert_field(event, (struct event_field){ EVENT_NUMBER, .key = "processes",
							  .number = line->pids.used });
	if (line->last_time_ns >= event->time_ns + NS_PER_SECOND / 1000)
		insert_field(event,
			     (struct event_field){
				     EVENT_MICROSECONDS, .key = "within_us", .before = " within ",
				     .number = (line->last_time_ns - event->time_ns) / 1000 });
	/* One that was found out late takes the time of the line before, unless the clock has been set back. */
	event->time_ns = MAX(line->last_time_ns,
			     now_ns >= fold->printed_at_ns ? fold->printed_ns : 0);
	event->count = line->count;
	event->peers = &line->peers;
	/* The first may have had none. */
	if (line->peers.count == 1 && !event->peer.hops)
		event->peer.address = *line->peers.addresses;
	fold->print(event);
	fold->printed_ns = event->time_ns;
	fold->printed_at_ns = now_ns;

	memmove(fold->lines, fold->lines + 1, --fold->count * sizeof(void *));
	id_map_free(&line->pids, NULL);
	free(event);
	free(line);
}

/* Takes the open line of that key out of the order, or makes one. */
static struct folded *line_for(struct fold *fold, const struct event *event, uint64_t now_ns)
{
	uint64_t key = key_of(event), span_ns = FIRST_SPAN_NS;
	struct folded *line;

	for (size_t i = 0; i < fold->count; i++) {
		line = fold->lines[i];
		if (line->key != key || line->is_closed)
			continue;
		if (now_ns < line->opened_ns + line->span_ns) {
			memmove(fold->lines + i, fold->lines + i + 1,
				(--fold->count - i) * sizeof(void *));
			return line;
		}
		line->is_closed = true;
		span_ns = MIN(4 * line->span_ns, LONGEST_SPAN_NS);
	}
	if (fold->count == FOLD_MAX_LINES)
		print_first(fold);
	line = zeroed(sizeof(*line));
	line->event = event_copy(event);
	line->key = key;
	line->opened_ns = now_ns;
	line->span_ns = span_ns;
	return line;
}

void fold_add(struct fold *fold, const struct event *event, uint64_t now_ns)
{
	struct folded *line = line_for(fold, event, now_ns);
	size_t at;

	line->count += event->count ?: 1;
	line->last_time_ns = MAX(line->last_time_ns, event->time_ns);
	line->added_ns = now_ns;
	if (!event->peer.hops)
		peer_list_add(&line->peers, &event->peer.address);
	if (event->peers) {
		for_each_in(address, event->peers->addresses, event->peers->count)
			peer_list_add(&line->peers, address);
		line->peers.has_more |= event->peers->has_more;
	}
	if (event->pid && line->pids.used < MOST_PROCESSES)
		id_map_set(&line->pids, event->pid, line);

	fold->lines = fold->lines ?: zeroed(FOLD_MAX_LINES * sizeof(void *));
	for (at = fold->count++; at && fold->lines[at - 1]->last_time_ns > line->last_time_ns; at--)
		fold->lines[at] = fold->lines[at - 1];
	fold->lines[at] = line;
}

uint64_t fold_release(struct fold *fold, uint64_t now_ns)
{
	while (fold->count && now_ns >= fold->lines[0]->added_ns + FOLD_QUIET_NS)
		print_first(fold);
	if (fold->count)
		return fold->lines[0]->added_ns + FOLD_QUIET_NS;
	free(fold->lines);
	fold->lines = NULL;
	return 0;
}
