/* SPDX-License-Identifier: GPL-2.0-only */
/* The layouts of the attributes that are decoded, and the shorthand for their rows. */
#ifndef MAD_LAYOUTS_H
#define MAD_LAYOUTS_H

#include "mad/layout.h"

/* clang-format off */
#define FIELD(kind, text, width, ...) { .name = (text), .bits = (width), .type = (kind), __VA_ARGS__ }
#define DEC(text, width, ...) FIELD(MAD_DECIMAL, text, width, __VA_ARGS__)
#define HEX(text, width, ...) FIELD(MAD_HEX, text, width, __VA_ARGS__)
#define ENUM(text, width, table, ...) FIELD(MAD_ENUM, text, width, .names = (table), __VA_ARGS__)
#define GID(text, ...) FIELD(MAD_GID, text, 128, __VA_ARGS__)
#define KEY(text, width) FIELD(MAD_KEY, text, width)
#define BYTES(text, count, ...) FIELD(MAD_BYTES, text, (count) * 8, __VA_ARGS__)
#define NESTED(count, ...) FIELD(MAD_NESTED, "", (count) * 8, __VA_ARGS__)
#define TABLE(count, row_width, ...) \
	FIELD(MAD_NESTED, "", (count) * (row_width), .rows = (count), .inner = ROW(__VA_ARGS__))
#define ROW(...) (const struct mad_field[]){ __VA_ARGS__, END }
#define ARRAY(text, count, width, ...) TABLE(count, width, DEC(text, width, __VA_ARGS__))
#define RESERVED(width) FIELD(MAD_RESERVED, "", width)
#define END { .type = MAD_END }
#define BRIEF .brief = true
/* clang-format on */

#define PERF_ATTR_SAMPLES_RESULT 0x0011
#define CC_ATTR_KEY_INFO 0x0012
#define CC_ATTR_LOG 0x0013

/*
 * Named as in the specification, since users type the names; libibumad's are
 * incomplete and not all one word. The last row has none.
 */
struct mad_attribute {
	uint16_t id;
	const char *name;
	const struct mad_field *layout; /* NULL if it is shown as bytes */
};

extern const struct mad_attribute common_attributes[], smp_attributes[], sa_attributes[],
	perf_attributes[], cm_attributes[], cc_attributes[];

/* These start at the MAD's first byte. */
extern const struct mad_field smp_lid_header[], smp_directed_header[], sa_header[], bm_header[],
	cc_header[], vendor_header[];

/* For the layouts that embed them. */
extern const struct mad_field node_info[], node_description[], port_info[], switch_info[],
	sm_info[], pkey_table[], inform_info[], guid_info[], sl_to_vl_table[],
	vl_arbitration_table[], linear_forwarding_table[], random_forwarding_table[],
	multicast_forwarding_table[];

extern const struct name mad_mtus[], mad_rates[], mad_node_types[];

#endif
