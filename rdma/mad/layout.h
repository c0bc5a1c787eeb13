/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A MAD attribute's layout is a table of its fields, in order and with the
 * reserved ones, as in the specification. A field's offset, and its bit in an
 * SA query's component mask, follow from its place.
 */
#ifndef MAD_LAYOUT_H
#define MAD_LAYOUT_H

#include "base/names.h"

enum mad_type {
	MAD_END,
	MAD_RESERVED,
	MAD_DECIMAL,
	MAD_HEX,
	MAD_ENUM,
	MAD_KEY, /* a secret */
	MAD_GID,
	MAD_IP, /* 16 bytes, or 4 */
	MAD_TEXT,
	MAD_BYTES,
	MAD_SERVICE_ID,
	MAD_PATH, /* of a directed-route SMP */
	MAD_NESTED,
};

struct mad_field {
	const char *name;
	uint16_t bits;
	uint8_t type;
	bool brief; /* belongs on the one line */
	/* Added to the one component that a field takes. */
	int8_t more_components;
	/* If not 0, @inner is one row of a table, and each of its fields makes an array. */
	uint8_t rows;
	const struct name *names;
	/* What a MAD_NESTED field holds; choose() goes by the whole of its parent. */
	const struct mad_field *inner;
	const struct mad_field *(*choose)(const uint8_t *parent, size_t length);
};

#define MAD_EVERY_COMPONENT UINT64_MAX

/* Some bytes, and how to read them. */
struct mad_part {
	const struct mad_field *layout; /* NULL for none */
	const uint8_t *bytes;
	size_t length;
	uint64_t components; /* the fields that count */
};

struct mad_value {
	const struct mad_field *field;
	const uint8_t *part;  /* where its part begins */
	const uint8_t *bytes; /* where it does */
	uint64_t number;      /* if it has at most 64 bits */
	/* For a column, @bytes is where its table begins. */
	const struct mad_field *table;
	size_t bit_in_row;
};

struct mad_value mad_cell(const struct mad_value *column, size_t row);

/* Without the rows of zeros at its end, but at least 1. */
size_t mad_rows_in_use(const struct mad_value *column);

/* Visits the fields that lie wholly within the part. */
void mad_walk(const struct mad_part *part, bool brief_only,
	      void (*visit)(const struct mad_value *value));

#endif
