// SPDX-License-Identifier: GPL-2.0-only
#include <netinet/in.h>
#include <string.h>

#include "base/bytes.h"
#include "mad/frame.h"
#include "mad/header.h"

#define ERF_SIZE 16
#define ERF_ETHERNET 2
#define ERF_INFINIBAND 21
#define ERF_VARYING_LENGTH 0x04
#define LRH_SIZE 8
#define LRH_NEXT_BTH 2
#define LRH_NEXT_GRH 3
#define GRH_SIZE 40
#define GRH_NEXT_BTH 0x1b
#define BTH_SIZE 12
#define DETH_SIZE 8
#define ICRC_SIZE 4
#define VCRC_SIZE 2
#define UD_SEND_ONLY 0x64
#define GSI_QKEY 0x80010000
#define SMP_LANE 15
#define ROCE_V1_ETHERTYPE 0x8915
#define ROCE_V2_PORT 4791

struct frame {
	const uint8_t *at;
	size_t captured; /* from here on */
	struct mad_record *record;
};

/* The next @size bytes, or NULL if the capture ends before. */
static const uint8_t *take(struct frame *frame, size_t size)
{
	const uint8_t *bytes = frame->at;

	if (size > frame->captured)
		return NULL;
	frame->at += size;
	frame->captured -= size;
	return bytes;
}

static void set_gid(struct mad_address *address, const uint8_t *bytes, size_t size)
{
	static const uint8_t unknown[sizeof(address->gid)];

	memset(address->gid, 0, sizeof(address->gid));
	if (size == sizeof(struct in_addr))
		address->gid[10] = address->gid[11] = 0xff;
	memcpy(address->gid + sizeof(address->gid) - size, bytes, size);
	address->has_gid = memcmp(address->gid, unknown, sizeof(unknown)) != 0;
}

/* @claimed is the length up to and with the ICRC, as the headers give it. */
static bool parse_transport(struct frame *frame, size_t claimed)
{
	const uint8_t *bth = take(frame, BTH_SIZE + DETH_SIZE);
	struct mad_record *record = frame->record;
	bool is_sent = record->origin.direction == MAD_TX;
	uint32_t to, from;
	size_t overhead;

	if (!bth || bth[0] != UD_SEND_ONLY)
		return false;
	to = get_be(bth + 5, 3);
	from = get_be(bth + BTH_SIZE + 5, 3);
	overhead = BTH_SIZE + DETH_SIZE + (bth[1] >> 4 & 3) + ICRC_SIZE;
	/* Our own QP 1 also answers requests that came from other QPs. */
	if ((to > 1 && !(is_sent && from == 1)) || claimed < overhead)
		return false;

	record->origin.qp = is_sent && from <= 1 ? from : to;
	record->remote_qpn = is_sent ? to : from;
	record->length = MIN(MIN(claimed - overhead, frame->captured), MAD_MAX_SIZE);
	/* For a length that it does not know, gcc picks an instruction that is slow to start. */
	if (record->length == MAD_SIZE) {
		memcpy(record->data, frame->at, MAD_SIZE);
	} else {
		memset(record->data, 0, MAD_HEAD_SIZE);
		memcpy(record->data, frame->at, record->length);
	}
	/* A runt that was captured whole is shown as what it is. */
	return record->length >= MAD_HEADER_SIZE || record->length == claimed - overhead;
}

static const uint8_t *take_ipv6_header(struct frame *frame)
{
	const uint8_t *header = take(frame, GRH_SIZE);

	if (header) {
		set_gid(&frame->record->source, header + 8, 16);
		set_gid(&frame->record->destination, header + 24, 16);
	}
	return header;
}

static bool parse_grh(struct frame *frame)
{
	const uint8_t *grh = take_ipv6_header(frame);

	return grh && grh[6] == GRH_NEXT_BTH && parse_transport(frame, get_be(grh + 4, 2));
}

static void set_lid(struct mad_address *address, const uint8_t *bytes)
{
	address->lid = get_be(bytes, 2);
	address->has_lid = address->lid != 0;
}

static bool parse_infiniband(struct frame *frame)
{
	const uint8_t *lrh = take(frame, LRH_SIZE);
	size_t length;

	if (!lrh)
		return false;
	set_lid(&frame->record->destination, lrh + 2);
	set_lid(&frame->record->source, lrh + 6);
	if ((lrh[1] & 3) == LRH_NEXT_GRH)
		return parse_grh(frame);
	length = (get_be(lrh + 4, 2) & 0x7ff) * 4;
	return (lrh[1] & 3) == LRH_NEXT_BTH && length > LRH_SIZE &&
	       parse_transport(frame, length - LRH_SIZE);
}

static bool parse_udp(struct frame *frame)
{
	const uint8_t *udp = take(frame, 8);

	return udp && get_be(udp + 2, 2) == ROCE_V2_PORT && get_be(udp + 4, 2) > 8 &&
	       parse_transport(frame, get_be(udp + 4, 2) - 8);
}

static bool parse_ipv4(struct frame *frame)
{
	const uint8_t *ip = take(frame, 20);
	size_t header_size = ip ? (ip[0] & 0xfU) * 4UL : 0;

	if (header_size < 20 || !take(frame, header_size - 20) || ip[9] != IPPROTO_UDP ||
	    get_be(ip + 6, 2) & 0x1fff /* a later fragment */)
		return false;
	set_gid(&frame->record->source, ip + 12, 4);
	set_gid(&frame->record->destination, ip + 16, 4);
	return parse_udp(frame);
}

static bool parse_ipv6(struct frame *frame)
{
	const uint8_t *header = take_ipv6_header(frame);
	unsigned int next = header ? header[6] : IPPROTO_NONE;

	while (next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING || next == IPPROTO_DSTOPTS) {
		header = take(frame, 8);
		next = header && take(frame, header[1] * 8UL) ? header[0] : IPPROTO_NONE;
	}
	return next == IPPROTO_UDP && parse_udp(frame);
}

static bool parse_ip(struct frame *frame)
{
	return frame->captured && (frame->at[0] >> 4 == 4 ? parse_ipv4(frame) : parse_ipv6(frame));
}

static bool parse_ethertype(struct frame *frame, unsigned int type)
{
	while (type == 0x8100 || type == 0x88a8 || type == 0x9100) {
		const uint8_t *vlan = take(frame, 4);

		type = vlan ? get_be(vlan + 2, 2) : 0;
	}
	if (type == ROCE_V1_ETHERTYPE)
		return parse_grh(frame);
	return (type == 0x0800 || type == 0x86dd) && parse_ip(frame);
}

static bool parse_ethernet(struct frame *frame)
{
	const uint8_t *header = take(frame, 14);

	return header && parse_ethertype(frame, get_be(header + 12, 2));
}

static void set_cooked_direction(struct frame *frame, unsigned int packet_type)
{
	enum {
		TO_US = 0,
		FROM_US = 4
	};

	if (packet_type == TO_US || packet_type == FROM_US)
		frame->record->origin.direction = packet_type == TO_US ? MAD_RX : MAD_TX;
}

static bool parse_cooked(struct frame *frame)
{
	const uint8_t *header = take(frame, 16);

	if (header)
		set_cooked_direction(frame, get_be(header, 2));
	return header && parse_ethertype(frame, get_be(header + 14, 2));
}

static bool parse_cooked_v2(struct frame *frame)
{
	const uint8_t *header = take(frame, 20);

	if (header)
		set_cooked_direction(frame, header[10]);
	return header && parse_ethertype(frame, get_be(header, 2));
}

/* The record's own length is no guide: ibdump's exceeds what it wrote. */
static bool parse_erf(struct frame *frame)
{
	const uint8_t *erf = take(frame, ERF_SIZE);
	const uint8_t *extension = erf ? erf + 8 : NULL;

	while (extension && extension[0] & 0x80)
		extension = take(frame, 8);
	if (!extension)
		return false;

	/* Seconds, and a 32-bit fraction that is finer than pcap's microseconds. */
	if (get_le(erf + 4, 4))
		frame->record->time_ns = get_le(erf + 4, 4) * NS_PER_SECOND +
					 ((get_le(erf, 4) * NS_PER_SECOND + (1U << 31)) >> 32);
	if ((erf[8] & 0x7f) == ERF_ETHERNET)
		return take(frame, 2) && parse_ethernet(frame);
	return (erf[8] & 0x7f) == ERF_INFINIBAND && parse_infiniband(frame);
}

static const struct link {
	unsigned int type;
	bool (*parse)(struct frame *frame);
} links[] = {
	{ LINKTYPE_ERF, parse_erf }, { 1, parse_ethernet },    { 247, parse_infiniband },
	{ 113, parse_cooked },	     { 276, parse_cooked_v2 }, { 101, parse_ip },
	{ 228, parse_ip },	     { 229, parse_ip },
};

static const struct link *find_link(unsigned int type)
{
	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		if (links[i].type == type)
			return &links[i];
	return NULL;
}

bool frame_knows(unsigned int link_type)
{
	return find_link(link_type);
}

bool frame_parse(union record_buffer *buffer, unsigned int link_type, const uint8_t *frame,
		 size_t length)
{
	const struct link *link = find_link(link_type);

	return link && link->parse(&(struct frame){ frame, length, &buffer->record });
}

static void build_grh(uint8_t *grh, const struct mad_record *record, size_t payload)
{
	grh[0] = 6 << 4;
	put_be(grh + 4, 2, payload);
	grh[6] = GRH_NEXT_BTH;
	if (record->source.has_gid)
		memcpy(grh + 8, record->source.gid, 16);
	if (record->destination.has_gid)
		memcpy(grh + 24, record->destination.gid, 16);
}

static void build_transport(uint8_t *bth, const struct mad_record *record, size_t padding)
{
	bool is_sent = record->origin.direction == MAD_TX;

	bth[0] = UD_SEND_ONLY;
	bth[1] = padding << 4;
	put_be(bth + 2, 2, 0xffff); /* the default partition */
	put_be(bth + 5, 3, is_sent ? record->remote_qpn : record->origin.qp);
	put_be(bth + BTH_SIZE, 4, record->origin.qp ? GSI_QKEY : 0);
	put_be(bth + BTH_SIZE + 5, 3, is_sent ? record->origin.qp : record->remote_qpn);
	memcpy(bth + BTH_SIZE + DETH_SIZE, record->data, record->length);
}

/* ERF's time ends in 2106. A later one is left out, and a reader takes the container's. */
static void build_time(uint8_t *erf, uint64_t ns)
{
	if (ns / NS_PER_SECOND > UINT32_MAX)
		return;
	put_le(erf, 4, (((ns % NS_PER_SECOND) << 32) + NS_PER_SECOND / 2) / NS_PER_SECOND);
	put_le(erf + 4, 4, ns / NS_PER_SECOND);
}

size_t frame_build(uint8_t frame[FRAME_MAX_SIZE], const struct mad_record *record)
{
	size_t grh_size = record->source.has_gid || record->destination.has_gid ? GRH_SIZE : 0;
	size_t padding = -record->length % 4;
	size_t transport = BTH_SIZE + DETH_SIZE + record->length + padding + ICRC_SIZE;
	size_t on_wire = LRH_SIZE + grh_size + transport + VCRC_SIZE;
	uint8_t *lrh = frame + ERF_SIZE;

	memset(frame, 0, ERF_SIZE + on_wire);
	build_time(frame, record->time_ns);
	frame[8] = ERF_INFINIBAND;
	frame[9] = ERF_VARYING_LENGTH;
	put_be(frame + 10, 2, ERF_SIZE + on_wire);
	put_be(frame + 14, 2, on_wire);

	lrh[0] = record->origin.qp ? 0 : SMP_LANE << 4;
	lrh[1] = grh_size ? LRH_NEXT_GRH : LRH_NEXT_BTH;
	put_be(lrh + 2, 2, record->destination.has_lid ? record->destination.lid : 0);
	put_be(lrh + 4, 2, (on_wire - VCRC_SIZE) / 4);
	put_be(lrh + 6, 2, record->source.has_lid ? record->source.lid : 0);
	if (grh_size)
		build_grh(lrh + LRH_SIZE, record, transport);
	build_transport(lrh + LRH_SIZE + grh_size, record, padding);
	return ERF_SIZE + on_wire;
}
