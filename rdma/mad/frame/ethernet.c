// SPDX-License-Identifier: GPL-2.0-only
/* Ethernet, IP and UDP. */
#include <netinet/in.h>

#include "mad/frame/layers.h"

#define ETHERTYPE_ROCE_V1 0x8915
#define ROCE_V2_PORT 4791
#define UDP_SIZE 8
#define IPV4_SIZE 20
#define IPV6_SIZE 40

static enum verdict parse_udp(struct frame *frame)
{
	const uint8_t *udp = take(frame, UDP_SIZE);

	if (!udp)
		return too_short(frame);
	if (get_be(udp + 2, 2) != ROCE_V2_PORT)
		return parse_tunnel(frame, IN_UDP, get_be(udp + 2, 2));
	if (get_be(udp + 4, 2) <= UDP_SIZE)
		return VERDICT_NOT_RDMA;
	return parse_transport(frame, get_be(udp + 4, 2) - UDP_SIZE);
}

static enum verdict parse_protocol(struct frame *frame, unsigned int protocol)
{
	return protocol == IPPROTO_UDP ? parse_udp(frame) : parse_tunnel(frame, IN_IP, protocol);
}

static enum verdict parse_ipv4(struct frame *frame)
{
	const uint8_t *ip = take(frame, IPV4_SIZE);
	size_t header_size = ip ? (ip[0] & 0xfU) * 4UL : IPV4_SIZE;

	if (header_size < IPV4_SIZE || (ip && get_be(ip + 6, 2) & 0x1fff /* a later fragment */))
		return VERDICT_NOT_RDMA;
	if (!ip || !take(frame, header_size - IPV4_SIZE))
		return too_short(frame);
	set_gids(frame, ip + 12, 4);
	return parse_protocol(frame, ip[9]);
}

static enum verdict parse_ipv6(struct frame *frame)
{
	const uint8_t *header = take(frame, IPV6_SIZE);
	unsigned int next;

	if (!header)
		return too_short(frame);
	set_gids(frame, header + 8, 16);
	for (next = header[6]; next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING ||
			       next == IPPROTO_DSTOPTS || next == IPPROTO_FRAGMENT;
	     next = header[0]) {
		header = take(frame, 8);
		if (!header || !take(frame, header[1] * 8UL))
			return too_short(frame);
		if (next == IPPROTO_FRAGMENT && get_be(header + 2, 2) >> 3)
			return VERDICT_NOT_RDMA;
	}
	return parse_protocol(frame, next);
}

enum verdict parse_ip(struct frame *frame)
{
	return frame->captured && frame->at[0] >> 4 == 4 ? parse_ipv4(frame) : parse_ipv6(frame);
}

enum verdict parse_ethertype(struct frame *frame, unsigned int type)
{
	while (type == 0x8100 || type == 0x88a8 || type == 0x9100) {
		const uint8_t *vlan = take(frame, 4);

		if (!vlan)
			return too_short(frame);
		type = get_be(vlan + 2, 2);
	}
	if (type == ETHERTYPE_IPV4 || type == ETHERTYPE_IPV6)
		return parse_ip(frame);
	return type == ETHERTYPE_ROCE_V1 ? parse_grh(frame) :
					   parse_tunnel(frame, IN_ETHERNET, type);
}

enum verdict parse_ethernet(struct frame *frame)
{
	const uint8_t *header = take(frame, 14);

	return header ? parse_ethertype(frame, get_be(header + 12, 2)) : too_short(frame);
}
