// SPDX-License-Identifier: GPL-2.0-only
#include "event/mad_contents.h"
#include "event/mad_line.h"
#include "event/print.h"
#include "event/values.h"
#include "print/duration.h"
#include "print/print.h"
#include "print/timestamp.h"

static void print_counts(const struct event_count *counts)
{
	print_object_begin();
	for (const struct event_count *each = counts; each->name; each++) {
		print_text(each > counts ? " " : "");
		print_key(each->name);
		print_text("+");
		print_uint(each->count);
	}
	print_object_end();
}

static void print_value(const struct event_field *field)
{
	char duration[DURATION_TEXT_SIZE];

	if (field->type == EVENT_HEX)
		print_padded_hex(field->number, hex_length(field->number));
	else if (field->type == EVENT_MICROSECONDS && !print_style.json)
		print_string(duration_text(duration, field->number));
	else if (field->type == EVENT_TEXT)
		(field->text ? print_string : print_null)(field->text ?: "none");
	else if (field->type == EVENT_ADDRESS)
		print_address(&field->address);
	else if (field->type == EVENT_COUNTS)
		print_counts(field->counts);
	else
		print_uint(field->number);
}

static void print_process(const struct event *event, enum event_style style)
{
	if (event->pid) {
		print_key_as("pid", " pid ");
		print_uint(event->pid);
	}
	if (event->comm) {
		print_key_as("comm", " comm ");
		print_string(event->comm);
	}
	if (event->job && (print_style.json || style == STYLE_MONITOR)) {
		print_key_as("job", " job ");
		print_string(event->job);
	}
}

static void print_peer(const struct peer *peer)
{
	char text[PEER_TEXT_SIZE];

	if (!peer->hops && !peer->address.has_lid && !peer->address.has_gid)
		return;
	print_key_as("peer", " peer ");
	if (peer->hops)
		print_string(peer_text(text, peer));
	else
		print_address(&peer->address);
}

static void print_tally(const struct event *event, bool is_first)
{
	const struct peer_list *peers = event->peers;

	if (event->count > 1 || is_first || print_style.json) {
		print_key_as("count", is_first ? "count " : " count ");
		print_uint(event->count ?: 1);
	}
	if (!peers || peers->count < 2)
		return;
	print_key_as("peers", " peers ");
	print_array_begin("", ",");
	for_each_in(address, peers->addresses, peers->count)
		print_string(address_text((char[ADDRESS_TEXT_SIZE]){ 0 }, address));
	print_array_end("");
	if (peers->has_more)
		print_flag("more_peers", ",...", true);
}

/* The keys that mean the same in every kind of event. */
static void print_common_keys(const struct event *event, enum event_style style)
{
	if (style == STYLE_SNOOP || print_style.timestamps)
		print_timestamp(event->time_ns);
	print_json_string("event_type", event->type);
	if (event->link.index >= 0)
		print_json_uint("rdma_index", event->link.index);
	if (*event->link.name)
		print_json_string("rdma_dev", event->link.name);
	if (event->link.port)
		print_json_uint("port", event->link.port);
	print_process(event, style);
	print_peer(&event->peer);
	if (style != STYLE_SNOOP)
		return;
	print_label("ifname");
	print_value(&(struct event_field){ EVENT_TEXT,
					   .text = *event->link.name ? event->link.name : NULL });
	if (event->thread)
		print_json_uint("tid", event->thread);
}

static void print_json(const struct event *event, enum event_style style)
{
	print_common_keys(event, style);
	for_each_in(field, event->fields, event->field_count) {
		if (field->key || field->type == EVENT_CAUSE)
			print_label(field->key ?: "cause");
		if (field->type == EVENT_CAUSE)
			print_value(&(struct event_field){ EVENT_TEXT, .text = event->cause });
		else if (field->type == EVENT_TALLY)
			print_tally(event, field == event->fields);
		else if (field->type == EVENT_FLAG && field->key)
			print_on_off(field->number);
		else if (field->key)
			print_value(field);
	}
	if (event->mad) {
		mad_print_header(event->mad);
		mad_print_outcome(event);
		mad_print_contents(event->mad);
	}
}

static void print_link(const struct event *event, enum event_style style, bool is_first)
{
	const struct event_link *link = &event->link;

	if (style == STYLE_SNOOP) {
		print_color(COLOR_NAME);
		out_char(' ');
		print_string(*link->name ? link->name : "?");
	} else if (*link->name || link->index >= 0) {
		out_string(is_first ? "dev" : " dev");
		if (link->index != INDEX_OMITTED)
			out_format(link->index < 0 ? " ?" : " %u", (unsigned int)link->index);
		out_string(*link->name ? " " : "");
		print_string(link->name);
	}
	/* A verb's line has its port among its arguments. */
	if (link->port && (style == STYLE_MONITOR || event->mad)) {
		out_string(style == STYLE_SNOOP ? "/" : " port ");
		print_uint(link->port);
	}
	if (style == STYLE_SNOOP)
		print_color(COLOR_NONE);
}

static void print_own_field(const struct event_field *field)
{
	if ((field->type == EVENT_FLAG && !field->number) ||
	    (field->type == EVENT_COUNTS && !field->counts->name))
		return;
	out_string(field->before ?: " ");
	if (field->type == EVENT_FLAG) {
		out_string(field->key);
		return;
	}
	if (!field->before)
		print_label(field->key);
	print_value(field);
	out_string(field->after ?: "");
}

static __always_inline void print_field(const struct event *event, const struct event_field *field,
					enum event_style style)
{
	switch (field->type) {
	case EVENT_LINK:
		print_link(event, style, field == event->fields);
		break;
	case EVENT_PROCESS:
		print_process(event, style);
		break;
	case EVENT_PEER:
		print_peer(&event->peer);
		break;
	case EVENT_TALLY:
		print_tally(event, field == event->fields);
		break;
	case EVENT_CAUSE:
		out_string(field->before ?: event->cause ? ": " : "");
		print_string(event->cause ?: "");
		break;
	case EVENT_MAD:
		mad_print_header(event->mad);
		print_process(event, style);
		mad_print_outcome(event);
		mad_print_contents(event->mad);
		break;
	default:
		print_own_field(field);
	}
}

static void print_line(const struct event *event, enum event_style style)
{
	if (style == STYLE_SNOOP || print_style.timestamps)
		(print_style.timestamps ? print_dated_timestamp : print_timestamp)(event->time_ns);
	if (style == STYLE_MONITOR)
		out_format("%s%s\t", print_style.timestamps ? " " : "", event->type);
	for_each_in(field, event->fields, event->field_count) {
		bool is_failure = field->is_outcome && event->severity >= SEVERITY_WARNING;

		if (is_failure)
			print_color(COLOR_FAILURE);
		if (!field->is_json_only)
			print_field(event, field, style);
		if (is_failure)
			print_color(COLOR_NONE);
	}
}

void event_print(const struct event *event, enum event_style style)
{
	print_row_begin();
	(print_style.json ? print_json : print_line)(event, style);
	print_row_end();
}
