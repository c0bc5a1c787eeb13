// SPDX-License-Identifier: GPL-2.0-only
/* Socket addresses as fields. */
#include <arpa/inet.h>
#include <stdio.h>

#include "diag.h"
#include "filter.h"
#include "print.h"

struct address {
	int family;
	uint16_t port;
	uint8_t bytes[16];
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

static int add_address(struct filter *filter, const char *text, size_t length)
{
	struct address address = { .family = memchr(text, ':', length) ? AF_INET6 : AF_INET };
	char host[INET6_ADDRSTRLEN];

	snprintf(host, sizeof(host), "%.*s", (int)length, text);
	if (length >= sizeof(host) || inet_pton(address.family, host, address.bytes) != 1)
		return fail("%s takes IPv4 or IPv6 addresses without a port, not '%.*s'.",
			    filter->field->name, (int)length, text);

	filter->addresses = resize_array(filter->addresses, filter->address_count + 1,
					 sizeof(address));
	filter->addresses[filter->address_count++] = address;
	return 0;
}

static int parse_addresses(struct filter *filter, const char *text)
{
	return filter_parse_list(filter, text, add_address);
}

static bool match_address(const struct filter *filter, const struct value *value)
{
	struct address address;

	read_address(value->attr, &address);
	for (size_t i = 0; i < filter->address_count; i++)
		if (filter->addresses[i].family == address.family &&
		    !memcmp(filter->addresses[i].bytes, address.bytes, sizeof(address.bytes)))
			return true;
	return false;
}

const struct field_type field_address = {
	.print = show_address,
	.parse = parse_addresses,
	.match = match_address,
};
