// SPDX-License-Identifier: GPL-2.0-only
/* sFlow version 5. A datagram has samples, whose records hold the starts of many frames. */
#include "mad/frame/layers.h"

#define SFLOW_VERSION 5
#define RAW_HEADER_RECORD 1

/* Where a kind of sample has its rate, if any, and how many words precede its records. */
static const struct sample_kind {
	uint32_t format;
	size_t rate_word, head_words;
} sample_kinds[] = {
	{ 1, 2, 8 },  /* a flow */
	{ 3, 3, 11 }, /* the same, with wider interface numbers */
	{ 5, 0, 8 },  /* a packet that the switch has discarded */
};

/* Moves the next sample or record into @item, as far as it was captured. */
static bool take_item(struct frame *frame, struct frame *item, uint32_t *format)
{
	const uint8_t *head = take(frame, 8);

	if (!head)
		return false;
	*format = get_be(head, 4);
	*item = *frame;
	item->captured = MIN(frame->captured, get_be(head + 4, 4));
	take(frame, item->captured);
	return true;
}

static enum verdict parse_raw_header(struct frame *frame)
{
	const uint8_t *head = take(frame, 16);

	if (!head)
		return too_short(frame);
	frame->captured = MIN(frame->captured, get_be(head + 12, 4));
	frame->is_cut = frame->captured + get_be(head + 8, 4) < get_be(head + 4, 4);
	switch (get_be(head, 4)) {
	case 1:
		return parse_ethernet(frame);
	case 11:
	case 12:
		return parse_ip(frame);
	case 13:
		return parse_ethertype(frame, ETHERTYPE_MPLS);
	default:
		return because_of(frame, VERDICT_UNKNOWN_TUNNEL, "sFlow header protocol ",
				  get_be(head, 4));
	}
}

/* Returns whether it had a frame. */
static bool read_sample(struct frame *sample, const struct sample_kind *kind)
{
	const uint8_t *head = take(sample, 4 * kind->head_words);
	struct frame_reader *reader = sample->reader;
	union record_buffer buffer;
	struct frame record;
	uint32_t format;

	while (head && take_item(sample, &record, &format)) {
		if (format != RAW_HEADER_RECORD)
			continue;
		if (kind->rate_word)
			reader->sampling_rate = MAX(reader->sampling_rate,
						    get_be(head + 4 * kind->rate_word, 4));
		buffer.record = *sample->record;
		record.record = &buffer.record;
		frame_conclude(&record, parse_raw_header(&record));
		return true;
	}
	return false;
}

enum verdict parse_sflow(struct frame *frame)
{
	const uint8_t *head = take(frame, 8), *rest;
	bool had_frames = false;
	struct frame sample;
	uint32_t format;
	uint64_t left;

	if (head && get_be(head, 4) != SFLOW_VERSION)
		return because_of(frame, VERDICT_UNKNOWN_TUNNEL, "sFlow version ", get_be(head, 4));
	/* The agent's address is IPv4, IPv6 or absent. */
	rest = head && take(frame, head[7] == 1 ? 4 :
				   head[7] == 2 ? 16 :
						  0) ?
		       take(frame, 16) :
		       NULL;
	if (!rest)
		return too_short(frame);

	for (left = get_be(rest + 12, 4); left && take_item(frame, &sample, &format); left--)
		for (size_t i = 0; i < ARRAY_SIZE(sample_kinds); i++)
			if (sample_kinds[i].format == format)
				had_frames |= read_sample(&sample, &sample_kinds[i]);
	/* The rest was not captured, or is in a later IP fragment. */
	if (left)
		return VERDICT_CUT;
	return had_frames ? VERDICT_MANY : VERDICT_NOT_RDMA;
}
