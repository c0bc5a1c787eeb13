// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "cli/number.h"
#include "cmd/snoop/address.h"
#include "out/cache.h"
#include "out/diag.h"
#include "out/print.h"

#define LID_PREFIX "lid:"

static const uint8_t ipv4_prefix[12] = { [10] = 0xff, [11] = 0xff };

static uint64_t gid_hash(const uint8_t gid[16])
{
	uint64_t halves[2];

	memcpy(halves, gid, sizeof(halves));
	return hash_mix(hash_mix(0, halves[0]), halves[1]);
}

static void print_any_gid(const void *gid)
{
	char text[ADDRESS_TEXT_SIZE];

	print_string(inet_ntop(AF_INET6, gid, text, sizeof(text)));
}

/* inet_ntop() costs more than all the rest of a line, and a capture has few addresses. */
void print_gid(const uint8_t gid[16])
{
	print_cached(print_any_gid, gid, 16);
}

const char *address_text(char text[ADDRESS_TEXT_SIZE], const struct mad_address *address)
{
	if (address->has_lid) {
		snprintf(text, ADDRESS_TEXT_SIZE, LID_PREFIX "%u", address->lid);
		return text;
	}
	if (!address->has_gid)
		return "?";
	if (!memcmp(address->gid, ipv4_prefix, sizeof(ipv4_prefix)))
		return inet_ntop(AF_INET, address->gid + sizeof(ipv4_prefix), text,
				 ADDRESS_TEXT_SIZE);
	return inet_ntop(AF_INET6, address->gid, text, ADDRESS_TEXT_SIZE);
}

static void print_any_address(const void *address)
{
	char text[ADDRESS_TEXT_SIZE];

	print_string(address_text(text, address));
}

void print_address(const struct mad_address *address)
{
	print_cached(print_any_address, address, sizeof(*address));
}

int address_parse(struct mad_address *address, const char *word)
{
	const char *digits =
		word + (strncmp(word, LID_PREFIX, strlen(LID_PREFIX)) ? 0 : strlen(LID_PREFIX));
	uint64_t lid;

	*address = (struct mad_address){ .has_gid = true };
	memcpy(address->gid, ipv4_prefix, sizeof(ipv4_prefix));
	if (inet_pton(AF_INET, word, address->gid + sizeof(ipv4_prefix)) == 1 ||
	    inet_pton(AF_INET6, word, address->gid) == 1)
		return 0;

	if (number_scan(&digits, 10, &lid) || *digits || !lid || lid > UINT32_MAX)
		return fail("peer takes a LID, a GID or an IP address, not '%s'.", word);
	*address = (struct mad_address){ .lid = lid, .has_lid = true };
	return 0;
}

bool address_matches(const struct mad_address *wanted, const struct mad_address *address)
{
	if (wanted->has_lid)
		return address->has_lid && address->lid == wanted->lid;
	return address->has_gid && !memcmp(address->gid, wanted->gid, sizeof(wanted->gid));
}

uint64_t address_hash(const struct mad_address *address)
{
	if (address->has_lid)
		return hash_mix(1, address->lid);
	return address->has_gid ? gid_hash(address->gid) : 0;
}
