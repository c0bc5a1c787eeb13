/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing decoded fields: " NAME VALUE" on the line, or each on a line of its own. */
#ifndef SNOOP_VALUES_H
#define SNOOP_VALUES_H

#include "mad/layout.h"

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
