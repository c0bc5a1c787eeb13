/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef EVENT_ADDRESS_H
#define EVENT_ADDRESS_H

#include "mad/address.h"

void print_gid(const uint8_t gid[16]);
/* As address_text() has it. */
void print_address(const struct mad_address *address);

#endif
