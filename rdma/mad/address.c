// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "mad/address.h"

#define LID_PREFIX "lid:"

static const uint8_t ipv4_prefix[12] = { [10] = 0xff, [11] = 0xff };

static uint64_t gid_hash(const uint8_t gid[16])
{
	uint64_t halves[2];

	memcpy(halves, gid, sizeof(halves));
	return hash_mix(hash_mix(0, halves[0]), halves[1]);
}

const char *gid_text(char text[ADDRESS_TEXT_SIZE], const uint8_t gid[16])
{
	if (!memcmp(gid, ipv4_prefix, sizeof(ipv4_prefix)))
		return inet_ntop(AF_INET, gid + sizeof(ipv4_prefix), text, ADDRESS_TEXT_SIZE);
	return inet_ntop(AF_INET6, gid, text, ADDRESS_TEXT_SIZE);
}

const char *address_text(char text[ADDRESS_TEXT_SIZE], const struct mad_address *address)
{
	if (address->has_lid) {
		snprintf(text, ADDRESS_TEXT_SIZE, LID_PREFIX "%u", address->lid);
		return text;
	}
	return address->has_gid ? gid_text(text, address->gid) : "?";
}

uint64_t address_hash(const struct mad_address *address)
{
	if (address->has_lid)
		return hash_mix(1, address->lid);
	return address->has_gid ? gid_hash(address->gid) : 0;
}

bool address_of_socket(const void *bytes, size_t length, struct mad_address *address,
		       uint16_t *port)
{
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} socket = { .v6 = { 0 } };

	memcpy(&socket, bytes, MIN(length, sizeof(socket)));
	*address = (struct mad_address){ .has_gid = true };
	*port = ntohs(socket.v4.sin_port);
	if (socket.v4.sin_family == AF_INET6)
		memcpy(address->gid, &socket.v6.sin6_addr, sizeof(address->gid));
	else
		memcpy(mempcpy(address->gid, ipv4_prefix, sizeof(ipv4_prefix)), &socket.v4.sin_addr,
		       sizeof(socket.v4.sin_addr));
	return (socket.v4.sin_family == AF_INET && length >= sizeof(socket.v4)) ||
	       (socket.v4.sin_family == AF_INET6 && length >= sizeof(socket.v6));
}

struct mad_address path_peer(const struct mad_address *destination)
{
	struct mad_address peer = *destination;

	peer.has_gid = peer.has_gid && (get_be(peer.gid, 8) || get_be(peer.gid + 8, 8));
	peer.has_lid = peer.has_lid && !peer.has_gid;
	return peer;
}
