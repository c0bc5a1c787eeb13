// SPDX-License-Identifier: GPL-2.0-only
/* Socket addresses as fields. */
#include <arpa/inet.h>
#include <stdio.h>

#include "mad/address.h"
#include "print/print.h"
#include "table/filter.h"

static bool read_address(const struct nlattr *attr, struct mad_address *address, uint16_t *port)
{
	return attr && address_of_socket(attr_data(attr), attr_length(attr), address, port);
}

/* The value's number is the port. */
bool field_get_address(struct value *value)
{
	struct mad_address address;
	uint16_t port = 0;
	bool is_present = read_address(value->attr, &address, &port);

	value->number = port;
	return is_present;
}

static void show_address(const struct value *value)
{
	const struct sockaddr *socket = attr_data(value->attr);
	char host[ADDRESS_TEXT_SIZE], text[ADDRESS_TEXT_SIZE + sizeof(":65535")];
	struct mad_address address;
	uint16_t port;

	address_of_socket(socket, attr_length(value->attr), &address, &port);
	snprintf(text, sizeof(text), "%s:%u",
		 socket->sa_family == AF_INET ?
			 address_text(host, &address) :
			 inet_ntop(AF_INET6, address.gid, host, sizeof(host)),
		 port);
	print_string(text);
}

static int parse_addresses(struct filter *filter, const char *text)
{
	return address_set_parse(&filter->addresses, text, filter->field->name, false);
}

static bool match_address(const struct filter *filter, const struct value *value)
{
	struct mad_address address;
	uint16_t port;

	return read_address(value->attr, &address, &port) &&
	       address_set_has(&filter->addresses, &address);
}

const struct field_type field_address = {
	.print = show_address,
	.parse = parse_addresses,
	.match = match_address,
};
