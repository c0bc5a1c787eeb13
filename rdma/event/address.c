// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>

#include "event/address.h"
#include "print/cache.h"
#include "print/print.h"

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

static void print_any_address(const void *address)
{
	char text[ADDRESS_TEXT_SIZE];

	print_string(address_text(text, address));
}

void print_address(const struct mad_address *address)
{
	print_cached(print_any_address, address, sizeof(*address));
}
