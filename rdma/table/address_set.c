// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/comma_list.h"
#include "base/memory.h"
#include "cli/number.h"
#include "print/diag.h"
#include "table/address_set.h"

#define MAPPED_BITS 96

/* IPv4 is kept mapped into IPv6. */
struct prefix {
	struct mad_address address;
	unsigned int bits;
};

static bool parse_lid(struct prefix *prefix, const char *digits)
{
	uint64_t lid;

	digits += strncmp(digits, "lid:", strlen("lid:")) ? 0 : strlen("lid:");
	if (number_scan(&digits, 10, &lid) || *digits || !lid || lid > UINT32_MAX)
		return false;
	*prefix = (struct prefix){ .address = { .lid = lid, .has_lid = true } };
	return true;
}

/* Takes @text apart. IPv6 may be in brackets, and have a zone, which is not compared. */
static bool parse_prefix(struct prefix *prefix, char *text)
{
	char *host = strsep(&text, "/");
	bool is_v6 = strchr(host, ':');
	uint64_t bits = is_v6 ? 128 : 32, most = bits;
	const char *digits = text;

	if (is_v6 && host[0] == '[' && host[strlen(host) - 1] == ']') {
		host[strlen(host) - 1] = '\0';
		host++;
	}
	if (is_v6)
		host[strcspn(host, "%")] = '\0';
	if (digits && (number_scan(&digits, 10, &bits) || *digits || bits > most))
		return false;
	*prefix = (struct prefix){ { .gid = { [10] = 0xff, [11] = 0xff }, .has_gid = true },
				   is_v6 ? bits : MAPPED_BITS + bits };
	return inet_pton(is_v6 ? AF_INET6 : AF_INET, host,
			 prefix->address.gid + (is_v6 ? 0 : MAPPED_BITS / 8)) == 1;
}

static int add(struct address_set *set, struct list_item item, const char *what, bool takes_lids)
{
	char text[2 * INET6_ADDRSTRLEN];
	struct prefix prefix;

	snprintf(text, sizeof(text), "%.*s", (int)item.length, item.text);
	if (item.length >= sizeof(text) ||
	    !((takes_lids && parse_lid(&prefix, text)) || parse_prefix(&prefix, text)))
		return fail("%s takes %s, or prefixes such as 10.9.0.0/24, not '%.*s'.", what,
			    takes_lids ? "a LID, a GID or an IP address" :
					 "IPv4 or IPv6 addresses without a port",
			    (int)item.length, item.text);
	*append(set->prefixes, set->count) = prefix;
	return 0;
}

int address_set_parse(struct address_set *set, const char *list, const char *what, bool takes_lids)
{
	for_each_item(item, list)
		if (add(set, item, what, takes_lids))
			return -1;
	return list_is_empty(list) ? add(set, (struct list_item){ "", 0 }, what, takes_lids) : 0;
}

/* ::/0 is all of IPv6, and none of IPv4. */
static bool lies_in(const uint8_t gid[16], const struct prefix *prefix)
{
	unsigned int whole = prefix->bits / 8, rest = prefix->bits % 8;
	const uint8_t *start = prefix->address.gid;

	return (prefix->bits >= MAPPED_BITS || !is_ipv4(gid)) && !memcmp(gid, start, whole) &&
	       (!rest || !((gid[whole] ^ start[whole]) >> (8 - rest)));
}

bool address_set_has(const struct address_set *set, const struct mad_address *address)
{
	for (size_t i = 0; i < set->count; i++) {
		const struct prefix *prefix = &set->prefixes[i];

		if (prefix->address.has_lid ?
			    address->has_lid && address->lid == prefix->address.lid :
			    address->has_gid && lies_in(address->gid, prefix))
			return true;
	}
	return false;
}

void address_set_free(struct address_set *set)
{
	free(set->prefixes);
}
