// SPDX-License-Identifier: GPL-2.0-only
/* Driver attributes: a flat run of key, optional print type, value, key, ... */
#include <inttypes.h>
#include <stdio.h>

#include "print/print.h"
#include "table/shared_fields.h"

/* A line is broken once its numeric entries have passed this many characters. */
#define LINE_WIDTH 80

struct entry {
	const struct nlattr *key, *value;
	bool hex;
};

struct cursor {
	const struct nlattr *table;
	const struct nlattr *next;
};

static struct cursor first_entry(const struct nlattr *table)
{
	return (struct cursor){ table, attr_at(attr_data(table), attr_length(table), 0) };
}

/* An entry whose value is malformed or of an unknown type is passed over. */
static bool next_entry(struct cursor *cursor, struct entry *entry)
{
	*entry = (struct entry){ 0 };
	while (cursor->next) {
		const struct nlattr *attr = cursor->next;
		unsigned int type = attr_type(attr);
		bool valid = attr_is_valid(attr, attr_kind(&nldev_schema, type));

		cursor->next = attr_after(attr_data(cursor->table), attr_length(cursor->table),
					  attr);
		if (!type) /* padding */
			continue;
		if (!entry->key) {
			if (valid && type == ATTR(DRIVER_STRING))
				entry->key = attr;
		} else if (type == ATTR(DRIVER_PRINT_TYPE)) {
			entry->hex = attr_uint(attr) == RDMA_NLDEV_PRINT_TYPE_HEX;
		} else if (valid && type >= ATTR(DRIVER_STRING) && type <= ATTR(DRIVER_U64)) {
			entry->value = attr;
			return true;
		} else {
			*entry = (struct entry){ 0 };
		}
	}
	return false;
}

static unsigned int earlier_uses(const struct nlattr *table, const struct nlattr *key)
{
	struct cursor cursor = first_entry(table);
	unsigned int uses = 0;
	struct entry entry;

	while (next_entry(&cursor, &entry) && entry.key != key)
		uses += !strcmp(attr_data(entry.key), attr_data(key));
	return uses;
}

static int format_number(char *text, size_t size, const struct entry *entry)
{
	uint64_t number = attr_uint(entry->value);

	if (entry->hex && !print_style.json)
		return snprintf(text, size, "0x%" PRIx64, number);
	if (attr_type(entry->value) == ATTR(DRIVER_S32))
		return snprintf(text, size, "%" PRId32, (int32_t)number);
	if (attr_type(entry->value) == ATTR(DRIVER_S64))
		return snprintf(text, size, "%" PRId64, (int64_t)number);
	return snprintf(text, size, "%" PRIu64, number);
}

/* Returns the width that counts towards LINE_WIDTH. */
static size_t print_entry(const struct nlattr *table, const struct entry *entry)
{
	unsigned int repeats = print_style.json ? earlier_uses(table, entry->key) : 0;
	char key[256], number[sizeof("-9223372036854775808")];
	size_t width;

	width = snprintf(key, sizeof(key), "drv_%.200s", (const char *)attr_data(entry->key));
	/* cxgb4 repeats keys, and a JSON reader would keep only one of the values. */
	if (repeats)
		snprintf(key + width, sizeof(key) - width, "_%u", repeats + 1);

	if (attr_type(entry->value) == ATTR(DRIVER_STRING)) {
		print_string_pair(key, attr_data(entry->value));
		return 0;
	}
	width += format_number(number, sizeof(number), entry);
	print_key(key);
	print_numeral(number);
	print_text(" ");
	return width + 2;
}

static void show_driver(const struct value *value)
{
	struct cursor cursor = first_entry(value->attr);
	struct entry entry;
	size_t width = 0;

	print_optional_break();
	while (next_entry(&cursor, &entry)) {
		if (width > LINE_WIDTH) {
			print_optional_break();
			width = 0;
		}
		width += print_entry(value->attr, &entry);
	}
}

const struct field_type field_driver = { .print = show_driver, .labels_itself = true };
