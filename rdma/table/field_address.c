// SPDX-License-Identifier: GPL-2.0-only
/* Socket addresses as fields. */
#include <arpa/inet.h>
#include <stdio.h>

#include "base/memory.h"
#include "out/diag.h"
#include "out/print.h"
#include "table/filter.h"

struct address {
	int family;
	uint16_t port;
	uint8_t bytes[16];
	unsigned int prefix_bits; /* in a filter */
};

static bool read_address(const struct nlattr *attr, struct address *address)
{
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} socket = { .v6 = { 0 } };
	size_t length = attr ? attr_length(attr) : 0;

	if (length)
		memcpy(&socket, attr_data(attr), MIN(length, sizeof(socket)));

	*address = (struct address){ .family = socket.v4.sin_family };
	if (address->family == AF_INET && length >= sizeof(socket.v4)) {
		address->port = ntohs(socket.v4.sin_port);
		memcpy(address->bytes, &socket.v4.sin_addr, sizeof(socket.v4.sin_addr));
		return true;
	}
	if (address->family == AF_INET6 && length >= sizeof(socket.v6)) {
		address->port = ntohs(socket.v6.sin6_port);
		memcpy(address->bytes, &socket.v6.sin6_addr, sizeof(socket.v6.sin6_addr));
		return true;
	}
	return false;
}

bool field_get_address(struct value *value)
{
	struct address address;

	return read_address(value->attr, &address);
}

bool field_get_address_port(struct value *value)
{
	struct address address;
	bool present = read_address(value->attr, &address);

	value->number = address.port;
	return present;
}

static void show_address(const struct value *value)
{
	char host[INET6_ADDRSTRLEN], text[INET6_ADDRSTRLEN + sizeof(":65535")];
	struct address address;

	read_address(value->attr, &address);
	inet_ntop(address.family, address.bytes, host, sizeof(host));
	snprintf(text, sizeof(text), "%s:%u", host, address.port);
	print_string(text);
}

/* ::ffff:10.0.0.1 is 10.0.0.1, on either side of a comparison. */
static void unmap(struct address *address)
{
	static const uint8_t mapped[12] = { [10] = 0xff, [11] = 0xff };

	if (address->family != AF_INET6 || address->prefix_bits < 96 ||
	    memcmp(address->bytes, mapped, sizeof(mapped)) != 0)
		return;
	address->family = AF_INET;
	address->prefix_bits -= 96;
	memmove(address->bytes, address->bytes + sizeof(mapped), sizeof(struct in_addr));
}

/* Takes @text apart. IPv6 may be in brackets, and have a zone, which is not compared. */
static bool parse_address(struct address *address, char *text)
{
	const char *bits;
	char *host = strsep(&text, "/");
	size_t length = strlen(host);
	uint64_t prefix_bits;

	*address = (struct address){ .family = AF_INET, .prefix_bits = 32 };
	if (strchr(host, ':')) {
		*address = (struct address){ .family = AF_INET6, .prefix_bits = 128 };
		if (host[0] == '[' && host[length - 1] == ']') {
			host[length - 1] = '\0';
			host++;
		}
		host[strcspn(host, "%")] = '\0';
	}
	bits = text;
	if (bits) {
		if (number_scan(&bits, 10, &prefix_bits) || *bits ||
		    prefix_bits > address->prefix_bits)
			return false;
		address->prefix_bits = prefix_bits;
	}
	return inet_pton(address->family, host, address->bytes) == 1;
}

static int add_address(struct filter *filter, const char *text, size_t length)
{
	char copy[2 * INET6_ADDRSTRLEN];
	struct address address;

	snprintf(copy, sizeof(copy), "%.*s", (int)length, text);
	if (length >= sizeof(copy) || !parse_address(&address, copy))
		return fail("%s takes IPv4 or IPv6 addresses without a port, or prefixes such as "
			    "10.9.0.0/24, not '%.*s'.",
			    filter->field->name, (int)length, text);
	unmap(&address);

	*append(filter->addresses, filter->address_count) = address;
	return 0;
}

static int parse_addresses(struct filter *filter, const char *text)
{
	return filter_parse_list(filter, text, add_address);
}

static bool lies_in(const struct address *address, const struct address *prefix)
{
	unsigned int whole = prefix->prefix_bits / 8, rest = prefix->prefix_bits % 8;

	return address->family == prefix->family && !memcmp(address->bytes, prefix->bytes, whole) &&
	       (!rest || !((address->bytes[whole] ^ prefix->bytes[whole]) >> (8 - rest)));
}

static bool match_address(const struct filter *filter, const struct value *value)
{
	struct address address;

	read_address(value->attr, &address);
	address.prefix_bits = 128;
	unmap(&address);
	for (size_t i = 0; i < filter->address_count; i++)
		if (lies_in(&address, &filter->addresses[i]))
			return true;
	return false;
}

const struct field_type field_address = {
	.print = show_address,
	.parse = parse_addresses,
	.match = match_address,
};
