// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "event/event.h"
#include "sys/loop.h"

struct event_link event_link_of(const struct device *device, uint32_t port)
{
	struct event_link link = { device->index, .port = port };

	snprintf(link.name, sizeof(link.name), "%s", device->name);
	return link;
}

void event_init_at(struct event *event, const char *type, enum severity severity,
		   const struct event_link *link)
{
	event_init(event, type, severity, clock_ns(CLOCK_REALTIME));
	event->link = *link;
	event_add(event, EVENT_LINK);
}

void peer_list_add(struct peer_list *list, const struct mad_address *address)
{
	if (!address->has_gid && !address->has_lid)
		return;
	for_each_in(each, list->addresses, list->count)
		if (address_hash(each) == address_hash(address))
			return;
	if (list->count < MOST_PEERS)
		list->addresses[list->count++] = *address;
	else
		list->has_more = true;
}

/* Without a start it only measures. */
struct block {
	char *start;
	size_t used;
};

static void *put(struct block *block, const void *bytes, size_t size)
{
	void *place = block->start ? memcpy(block->start + block->used, bytes, size) : NULL;

	block->used += (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
	return place;
}

static const char *put_text(struct block *block, const char *text)
{
	return text ? put(block, text, strlen(text) + 1) : NULL;
}

static const struct event_count *put_counts(struct block *block, const struct event_count *counts)
{
	struct event_count *copies;
	size_t count = 0;

	while (counts[count].name)
		count++;
	copies = put(block, counts, (count + 1) * sizeof(*counts));
	for (size_t i = 0; i < count; i++) {
		const char *name = put_text(block, counts[i].name);

		if (copies)
			copies[i].name = name;
	}
	return copies;
}

static void put_mad(struct block *block, struct event *event)
{
	struct decoded_mad mad = { .exchange = event->mad->exchange, .hint = event->mad->hint };
	const struct mad_record *record = event->mad->record;

	mad.exchange.is_awaited = NULL;
	mad.record = put(block, record, sizeof(*record) + record->length);
	if (mad.record) {
		mad_dissect(&mad.parts, mad.record->data, record->length);
		if (event->peer.hops)
			event->peer.hops = mad.record->data + (event->peer.hops - record->data);
	}
	event->mad = put(block, &mad, sizeof(mad));
}

static struct event *put_event(struct block *block, const struct event *original)
{
	struct event *place = put(block, original, sizeof(*original)), event = *original;

	event.type = put_text(block, event.type);
	event.comm = put_text(block, event.comm);
	event.job = put_text(block, event.job);
	event.cause = put_text(block, event.cause);
	event.peers = NULL;
	for_each_in(field, event.fields, event.field_count) {
		if (field->type == EVENT_TEXT)
			field->text = put_text(block, field->text);
		if (field->type == EVENT_COUNTS)
			field->counts = put_counts(block, field->counts);
	}
	if (event.mad)
		put_mad(block, &event);
	if (place)
		*place = event;
	return place;
}

struct event *event_copy(const struct event *event)
{
	struct block measure = { 0 };

	put_event(&measure, event);
	return put_event(&(struct block){ zeroed(measure.used), 0 }, event);
}
