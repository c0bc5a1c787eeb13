/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses as users read and type them. */
#ifndef MAD_ADDRESS_H
#define MAD_ADDRESS_H

#include <netinet/in.h>

#include "base/util.h"
#include "mad/record.h"

#define ADDRESS_TEXT_SIZE INET6_ADDRSTRLEN

/* "lid:N" if there is a LID, else an IP address or GID, else "?". */
const char *address_text(char text[ADDRESS_TEXT_SIZE], const struct mad_address *address);

/* Of the part that address_text() shows. */
uint64_t address_hash(const struct mad_address *address);

/* From a struct sockaddr. False if it is neither IPv4 nor IPv6. */
bool address_of_socket(const void *socket, size_t length, struct mad_address *address,
		       uint16_t *port);

/* As an operator thinks of it: by its GID if that is what routes the packets, else by its LID. */
struct mad_address path_peer(const struct mad_address *destination);

/* IPv4 without its prefix. */
const char *gid_text(char text[ADDRESS_TEXT_SIZE], const uint8_t gid[16]);

#endif
