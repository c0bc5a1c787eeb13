/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing addresses, and decoded fields: " NAME VALUE" on the line, or each on a line of its own. */
#ifndef EVENT_VALUES_H
#define EVENT_VALUES_H

#include "mad/address.h"
#include "mad/layout.h"

void print_gid(const uint8_t gid[16]);
void print_address(const struct mad_address *address);

void values_print_brief(const struct mad_part *part);
void values_print_all(const struct mad_part *part);

/* As one hexadecimal string; as a dump with offsets in text. */
void values_print_bytes(const uint8_t *bytes, size_t length);
void values_print_dump(const uint8_t *bytes, size_t length);

/* "TCP port 4420" for one of rdma_cm's, and otherwise the number. */
void values_print_service(uint64_t service_id);

/* In JSON only. */
void values_print_kind(uint8_t class, uint16_t attr);

#endif
