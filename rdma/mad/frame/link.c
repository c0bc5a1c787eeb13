// SPDX-License-Identifier: GPL-2.0-only
/* The link types of capture files. */
#include "mad/frame/layers.h"
#include "mad/frame/wire.h"

static void set_cooked_direction(struct frame *frame, unsigned int packet_type)
{
	enum {
		TO_US = 0,
		FROM_US = 4
	};

	if (packet_type == TO_US || packet_type == FROM_US)
		frame->record->origin.direction = packet_type == TO_US ? MAD_RX : MAD_TX;
}

static enum verdict parse_cooked(struct frame *frame)
{
	const uint8_t *header = take(frame, 16);

	if (!header)
		return too_short(frame);
	set_cooked_direction(frame, get_be(header, 2));
	return parse_ethertype(frame, get_be(header + 14, 2));
}

static enum verdict parse_cooked_v2(struct frame *frame)
{
	const uint8_t *header = take(frame, 20);

	if (!header)
		return too_short(frame);
	set_cooked_direction(frame, header[10]);
	return parse_ethertype(frame, get_be(header, 2));
}

/* The record's own length is no guide: ibdump's exceeds what it wrote. */
static enum verdict parse_erf(struct frame *frame)
{
	const uint8_t *erf = take(frame, ERF_SIZE);
	const uint8_t *extension = erf ? erf + 8 : NULL;
	unsigned int type;

	while (extension && extension[0] & 0x80)
		extension = take(frame, 8);
	if (!extension)
		return too_short(frame);
	type = erf[8] & 0x7f;
	if (type != ERF_ETHERNET && type != ERF_INFINIBAND)
		return because_of(frame, VERDICT_UNKNOWN_LINK, "ERF type ", type);

	frame->reader->lost += get_be(erf + 12, 2);
	/* Seconds, and a 32-bit fraction that is finer than pcap's microseconds. */
	if (get_le(erf + 4, 4) && frame->reader->prefers_own_time)
		frame->record->time_ns = get_le(erf + 4, 4) * NS_PER_SECOND +
					 ((get_le(erf, 4) * NS_PER_SECOND + (1U << 31)) >> 32);
	if (type == ERF_INFINIBAND)
		return parse_infiniband(frame);
	return take(frame, 2) ? parse_ethernet(frame) : too_short(frame);
}

static enum verdict parse_link(struct frame *frame, unsigned int type)
{
	static const struct {
		unsigned int type;
		layer_parser *parse;
	} links[] = {
		{ LINKTYPE_ERF, parse_erf }, { 1, parse_ethernet },    { 247, parse_infiniband },
		{ 113, parse_cooked },	     { 276, parse_cooked_v2 }, { 101, parse_ip },
		{ 228, parse_ip },	     { 229, parse_ip },
	};

	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		if (links[i].type == type)
			return links[i].parse(frame);
	return because_of(frame, VERDICT_UNKNOWN_LINK, "link type ", type);
}

void frame_conclude(struct frame *frame, enum verdict verdict)
{
	struct frame_reader *reader = frame->reader;

	if (verdict != VERDICT_MANY && !reader->is_stopped)
		reader->is_stopped = !reader->handler(reader, verdict, frame->record);
	reader->clue.name = NULL;
}

void frame_parse(struct frame_reader *reader, union record_buffer *buffer, unsigned int link_type,
		 const struct packet *packet)
{
	struct frame frame = { packet->data, packet->length, packet->is_cut, 0,
			       reader,	     &buffer->record };

	frame_conclude(&frame, parse_link(&frame, link_type));
}
