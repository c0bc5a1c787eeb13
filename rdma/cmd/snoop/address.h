/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses as users read and type them. */
#ifndef SNOOP_ADDRESS_H
#define SNOOP_ADDRESS_H

#include <netinet/in.h>

#include "base/util.h"
#include "mad/record.h"

#define ADDRESS_TEXT_SIZE INET6_ADDRSTRLEN

void print_gid(const uint8_t gid[16]);

/* "lid:N" if there is a LID, else an IP address or GID, else "?". */
const char *address_text(char text[ADDRESS_TEXT_SIZE], const struct mad_address *address);
void print_address(const struct mad_address *address);

/* Takes what address_text() gives, or a bare LID. */
int address_parse(struct mad_address *address, const char *word);

/* Whether @address has the LID or GID that @wanted has. */
bool address_matches(const struct mad_address *wanted, const struct mad_address *address);

/* Of the part that address_text() shows. */
uint64_t address_hash(const struct mad_address *address);

#endif
