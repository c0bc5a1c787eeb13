/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One table row describes a field: its name, where it lies and its type. Text,
 * JSON, filters and help all read that row.
 */
#ifndef TABLE_FIELD_H
#define TABLE_FIELD_H

#include "base/names.h"
#include "kernel/device.h"

struct field;
struct filter;
struct filters;

/* The object that is being printed or matched. Whatever its fields do not use may be NULL. */
struct row {
	const struct attrs *attrs;
	const struct filters *filters;
	const struct device *device;
	/* For getters, whose values can come from anywhere: the row's own, and the listing's. */
	const void *object;
	void *context;
};

struct value {
	uint64_t number;
	const struct field *field;
	const struct row *row;
	const struct nlattr *attr;
	const char *string;
};

struct field_type {
	void (*print)(const struct value *value);
	/* For the types that can be filtered on. */
	int (*parse)(struct filter *filter, const char *text);
	bool (*match)(const struct filter *filter, const struct value *value);
	uint64_t max;
	/* match() is asked even if the row has no such field. */
	bool matches_without_value;
	/* print() writes keys as well as values. */
	bool labels_itself;
};

enum field_visibility {
	SHOWN_ALWAYS,
	SHOWN_WITH_D,
	SHOWN_WITH_DD,
	SHOWN_IN_JSON_OR_WITH_D,
	SHOWN_WITH_V,
	SHOWN_NEVER,
};

/* A table is in printing order, and its last row has no name. */
struct field {
	const char *name;
	unsigned int attr;
	const struct field_type *type;
	/* Its place among the filter keys, from 1, which decides abbreviations; 0 for none. */
	unsigned int filter;
	enum field_visibility shown;
	const struct name *names;
	const char *unnamed; /* for values outside @names, if not "UNKNOWN" */
	/* Text around the value, if not "NAME " and " ". */
	const char *before, *after;
	/* Adjusts or supplies what @attr gave; false if the row has no such field. */
	bool (*get)(struct value *value);
};

extern const struct field_type field_u16, field_u32, field_u64;
extern const struct field_type field_hex32, field_hex64;
extern const struct field_type field_string, field_on_off, field_guid;
extern const struct field_type field_enum, field_flags, field_bytes;

/* A struct sockaddr, printed with its port and matched without. */
extern const struct field_type field_address;
bool field_get_address(struct value *value);

/* A getter for a field that every row has, as 0 if its attribute is absent. */
bool field_always(struct value *value);

/* Pieces for other types. */
int field_parse_numbers(struct filter *filter, const char *text);
const char *field_name_of(const struct field *field, uint64_t number);

#define GUID_TEXT_SIZE sizeof("0000:0000:0000:0000")
const char *guid_text(char text[GUID_TEXT_SIZE], uint64_t guid);

/* False if @row has no such field. */
bool field_value(const struct field *field, const struct row *row, struct value *value);
void fields_print(const struct field *fields, const struct row *row);

#endif
