// SPDX-License-Identifier: GPL-2.0-only
/* What switches and overlays wrap frames in. */
#include <netinet/in.h>

#include "mad/frame/layers.h"

#define ETHERTYPE_BRIDGED 0x6558
#define ETHERTYPE_ERSPAN 0x88be
#define ETHERTYPE_ERSPAN_III 0x22eb

#define GRE_CHECKSUM 0x8000
#define GRE_ROUTING 0x4000
#define GRE_KEY 0x2000
#define GRE_SEQUENCE 0x1000
#define GRE_VERSION 0x0007

static enum verdict unknown(struct frame *frame, const char *name, unsigned int number)
{
	return because_of(frame, VERDICT_UNKNOWN_TUNNEL, name, number);
}

/* Nothing says what the labels carry, and a MAC address can begin like anything else. */
static enum verdict parse_mpls(struct frame *frame)
{
	enum verdict guess = VERDICT_NOT_RDMA, verdict;
	const uint8_t *label;
	struct frame attempt;

	do
		label = take(frame, 4);
	while (label && !(label[2] & 1));
	if (!label || !frame->captured)
		return too_short(frame);

	attempt = *frame;
	if (frame->at[0] >> 4 == 4 || frame->at[0] >> 4 == 6)
		guess = parse_ip(&attempt);
	else if (frame->at[0] >> 4 == 0 && take(&attempt, 4)) /* a control word */
		guess = parse_ethernet(&attempt);
	if (guess < VERDICT_CUT)
		return guess;
	verdict = parse_ethernet(frame);
	return MIN(guess, verdict);
}

static enum verdict parse_named_payload(struct frame *frame, const char *name, unsigned int type)
{
	switch (type) {
	case ETHERTYPE_BRIDGED:
		return parse_ethernet(frame);
	case ETHERTYPE_IPV4:
	case ETHERTYPE_IPV6:
	case ETHERTYPE_MPLS:
	case ETHERTYPE_MPLS_MULTICAST:
		return parse_ethertype(frame, type);
	default:
		return unknown(frame, name, type);
	}
}

static enum verdict parse_erspan_ii(struct frame *frame)
{
	const uint8_t *header = take(frame, 8);

	if (!header)
		return too_short(frame);
	return header[0] >> 4 == 1 ? parse_ethernet(frame) :
				     unknown(frame, "ERSPAN version ", header[0] >> 4);
}

static enum verdict parse_erspan_iii(struct frame *frame)
{
	const uint8_t *header = take(frame, 12);
	unsigned int type;

	/* The last bit announces a header of the platform's own. */
	if (!header || !take(frame, header[11] & 1 ? 8 : 0))
		return too_short(frame);
	type = header[10] >> 2 & 0x1f;
	if (type == 0)
		return parse_ethernet(frame);
	return type == 2 ? parse_ip(frame) : unknown(frame, "ERSPAN frame type ", type);
}

static bool skip_gre_options(struct frame *frame, unsigned int flags)
{
	size_t words = !!(flags & (GRE_CHECKSUM | GRE_ROUTING)) + !!(flags & GRE_KEY) +
		       !!(flags & GRE_SEQUENCE);
	const uint8_t *route;

	if (!take(frame, 4 * words))
		return false;
	while (flags & GRE_ROUTING) {
		route = take(frame, 4);
		if (!route || !take(frame, route[3]))
			return false;
		if (!route[3])
			break;
	}
	return true;
}

static enum verdict parse_gre(struct frame *frame)
{
	const uint8_t *header = take(frame, 4);
	unsigned int flags = header ? get_be(header, 2) : 0;

	if (flags & GRE_VERSION)
		return unknown(frame, "GRE version ", flags & GRE_VERSION);
	if (!header || !skip_gre_options(frame, flags))
		return too_short(frame);
	switch (get_be(header + 2, 2)) {
	case ETHERTYPE_ERSPAN:
		/* Type I has neither a sequence number nor a header. */
		return flags & GRE_SEQUENCE ? parse_erspan_ii(frame) : parse_ethernet(frame);
	case ETHERTYPE_ERSPAN_III:
		return parse_erspan_iii(frame);
	default:
		return parse_named_payload(frame, "GRE protocol 0x", get_be(header + 2, 2));
	}
}

static enum verdict parse_vxlan(struct frame *frame)
{
	return take(frame, 8) ? parse_ethernet(frame) : too_short(frame);
}

static enum verdict parse_vxlan_gpe(struct frame *frame)
{
	static layer_parser *const payloads[] = { parse_ethernet, parse_ip, parse_ip,
						  parse_ethernet, NULL,	    parse_mpls };
	const uint8_t *header = take(frame, 8);
	unsigned int next;

	if (!header)
		return too_short(frame);
	next = header[0] & 0x04 ? header[3] : 0;
	if (next >= ARRAY_SIZE(payloads) || !payloads[next])
		return unknown(frame, "VXLAN-GPE protocol ", next);
	return payloads[next](frame);
}

static enum verdict parse_geneve(struct frame *frame)
{
	const uint8_t *header = take(frame, 8);

	if (header && header[0] >> 6)
		return unknown(frame, "Geneve version ", header[0] >> 6);
	if (!header || !take(frame, header[0] * 4UL))
		return too_short(frame);
	return parse_named_payload(frame, "Geneve protocol 0x", get_be(header + 2, 2));
}

static const struct tunnel {
	enum carrier carrier;
	unsigned int number;
	layer_parser *parse;
} tunnels[] = {
	{ IN_ETHERNET, ETHERTYPE_MPLS, parse_mpls },
	{ IN_ETHERNET, ETHERTYPE_MPLS_MULTICAST, parse_mpls },
	{ IN_IP, IPPROTO_IPIP, parse_ip },
	{ IN_IP, IPPROTO_IPV6, parse_ip },
	{ IN_IP, IPPROTO_GRE, parse_gre },
	{ IN_IP, IPPROTO_MPLS, parse_mpls },
	{ IN_UDP, 4754, parse_gre },
	{ IN_UDP, 4789, parse_vxlan },
	{ IN_UDP, 4790, parse_vxlan_gpe },
	{ IN_UDP, 6081, parse_geneve },
	{ IN_UDP, 6343, parse_sflow },
	{ IN_UDP, 6635, parse_mpls },
	{ IN_UDP, 8472, parse_vxlan }, /* Linux's default */
};

enum verdict parse_tunnel(struct frame *frame, enum carrier carrier, unsigned int number)
{
	static const char *const carriers[] = {
		[IN_ETHERNET] = "ethertype 0x", [IN_IP] = "IP protocol ", [IN_UDP] = "UDP port "
	};

	for (size_t i = 0; i < ARRAY_SIZE(tunnels); i++) {
		if (tunnels[i].carrier != carrier || tunnels[i].number != number)
			continue;
		if (++frame->depth > FRAME_MAX_DEPTH)
			return VERDICT_TOO_DEEP;
		/* A mirror sends both directions of a conversation the same way. */
		frame->record->origin.direction = MAD_PASSING;
		return tunnels[i].parse(frame);
	}
	return because_of(frame, VERDICT_NOT_RDMA, carriers[carrier], number);
}
