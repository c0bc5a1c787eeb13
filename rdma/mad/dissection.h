/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of one MAD are. Nothing here trusts the bytes. */
#ifndef MAD_DISSECTION_H
#define MAD_DISSECTION_H

#include "mad/layouts/layouts.h"

#define SA_DATA_OFFSET 56

enum rmpp_type {
	RMPP_NONE,
	RMPP_DATA,
	RMPP_ACK,
	RMPP_STOP,
	RMPP_ABORT,
	RMPP_UNKNOWN,
};

struct rmpp {
	enum rmpp_type type;
	bool first, last;
	uint8_t status;
	uint32_t segment;
	uint32_t length_or_window;
};

struct mad_dissection {
	const struct mad_attribute *attribute; /* NULL if unknown */
	bool is_response;
	bool is_truncated;
	struct rmpp rmpp;
	/* What the class adds to the common header. */
	struct mad_part class_header;
	/* Empty where it means nothing, as in a Get; without a layout, it is just bytes. */
	struct mad_part payload;
	bool payload_is_secret; /* bytes among which a key may be */
	/* Not 0 if the payload is one piece of an SA table. */
	size_t record_size;
	bool is_table;
};

/* @mad has at least MAD_HEAD_SIZE readable bytes, even if @length is less. */
void mad_dissect(struct mad_dissection *parts, const uint8_t *mad, size_t length);

extern const struct name rmpp_types[], rmpp_statuses[];

#endif
