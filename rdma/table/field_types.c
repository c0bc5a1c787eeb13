// SPDX-License-Identifier: GPL-2.0-only
/* Numbers, names and strings: how each is printed, typed and matched. */
#include <stdio.h>
#include <strings.h>

#include "base/comma_list.h"
#include "print/diag.h"
#include "print/print.h"
#include "table/filter.h"

int field_parse_numbers(struct filter *filter, const char *text)
{
	return number_set_parse(&filter->numbers, text, filter->field->name,
				filter->field->type->max);
}

static bool match_number(const struct filter *filter, const struct value *value)
{
	return number_set_has(&filter->numbers, value->number);
}

static void show_decimal(const struct value *value)
{
	print_uint(value->number);
}

static void show_hex(const struct value *value)
{
	print_hex(value->number);
}

#define NUMBER_TYPE(show, largest)                                                    \
	{                                                                             \
		.print = (show), .parse = field_parse_numbers, .match = match_number, \
		.max = (largest)                                                      \
	}

const struct field_type field_u16 = NUMBER_TYPE(show_decimal, UINT16_MAX);
const struct field_type field_u32 = NUMBER_TYPE(show_decimal, UINT32_MAX);
const struct field_type field_u64 = NUMBER_TYPE(show_decimal, UINT64_MAX);
const struct field_type field_hex32 = NUMBER_TYPE(show_hex, UINT32_MAX);
const struct field_type field_hex64 = NUMBER_TYPE(show_hex, UINT64_MAX);

static void show_string(const struct value *value)
{
	print_string(value->string);
}

static int parse_strings(struct filter *filter, const char *text)
{
	filter->list = text;
	return list_is_empty(text) ?
		       fail("%s takes names, joined by commas.", filter->field->name) :
		       0;
}

static bool match_string(const struct filter *filter, const struct value *value)
{
	for_each_item(item, filter->list)
		if (!strncmp(value->string, item.text, item.length) && !value->string[item.length])
			return true;
	return false;
}

const struct field_type field_string = { .print = show_string,
					 .parse = parse_strings,
					 .match = match_string };

static void show_on_off(const struct value *value)
{
	print_on_off(value->number);
}

const struct field_type field_on_off = { .print = show_on_off };

const char *guid_text(char text[GUID_TEXT_SIZE], uint64_t guid)
{
	snprintf(text, GUID_TEXT_SIZE, "%04x:%04x:%04x:%04x", (uint16_t)(guid >> 48),
		 (uint16_t)(guid >> 32), (uint16_t)(guid >> 16), (uint16_t)guid);
	return text;
}

static void show_guid(const struct value *value)
{
	char text[GUID_TEXT_SIZE];

	print_string(guid_text(text, value->number));
}

const struct field_type field_guid = { .print = show_guid };

static const char *unnamed(const struct field *field)
{
	return field->unnamed ?: "UNKNOWN";
}

const char *field_name_of(const struct field *field, uint64_t number)
{
	return name_of(field->names, number) ?: unnamed(field);
}

static void show_enum(const struct value *value)
{
	print_string(field_name_of(value->field, value->number));
}

static int add_name(struct filter *filter, const char *text, size_t length)
{
	const struct field *field = filter->field;
	const struct name *name = name_find(field->names, text, length);
	const struct name other[] = { { 0, unnamed(field) }, { 0 } };
	struct word_list valid = { 0 };

	if (name) {
		number_set_add(&filter->numbers, name->value, name->value);
		return 0;
	}
	if (name_find(other, text, length)) {
		filter->wants_unnamed = true;
		return 0;
	}
	names_list(field->names, &valid);
	return fail("Unknown %s '%.*s'. Valid here: %s.", field->name, (int)length, text,
		    valid.text);
}

static int parse_enum(struct filter *filter, const char *text)
{
	return filter_parse_list(filter, text, add_name);
}

static bool match_enum(const struct filter *filter, const struct value *value)
{
	return match_number(filter, value) ||
	       (filter->wants_unnamed && !name_of(value->field->names, value->number));
}

const struct field_type field_enum = {
	.print = show_enum,
	.parse = parse_enum,
	.match = match_enum,
};

static void show_flags(const struct value *value)
{
	print_break();
	print_key_as(value->field->name, value->field->name);
	print_array_begin(": <", ", ");
	for (unsigned int bit = 0; bit < 64; bit++)
		if (value->number >> bit & 1)
			print_string(field_name_of(value->field, bit));
	print_array_end(">");
}

const struct field_type field_flags = { .print = show_flags, .labels_itself = true };

static void show_bytes(const struct value *value)
{
	const uint8_t *bytes = attr_data(value->attr);

	print_array_begin("<", ",");
	for (size_t i = 0; i < attr_length(value->attr); i++)
		print_uint(bytes[i]);
	print_array_end(">");
}

const struct field_type field_bytes = { .print = show_bytes };
