// SPDX-License-Identifier: GPL-2.0-only
/* The contents of a MAD, as opposed to who sent it and how it ended. */
#include <string.h>

#include "event/mad_contents.h"
#include "event/values.h"
#include "mad/header.h"
#include "print/print.h"

#define BRIEF_BYTES 16

static size_t record_count(const struct decoded_mad *decoded)
{
	size_t size = decoded->parts.record_size;

	return size ? decoded->table_length / size : 0;
}

static struct mad_part table_record(const struct decoded_mad *decoded, size_t index)
{
	size_t size = decoded->parts.record_size;

	return (struct mad_part){ decoded->parts.payload.layout, decoded->table + index * size,
				  size, MAD_EVERY_COMPONENT };
}

static size_t without_padding(const struct mad_part *part)
{
	size_t length = part->length;

	while (length && !part->bytes[length - 1])
		length--;
	return length;
}

static bool is_masked(const struct decoded_mad *decoded)
{
	return decoded->parts.payload_is_secret && !print_style.raw;
}

static void print_brief_part(const struct decoded_mad *decoded, const struct mad_part *part)
{
	size_t length = part->layout || is_masked(decoded) ? 0 : without_padding(part);

	values_print_brief(part);
	if (length) {
		print_text(" bytes ");
		values_print_bytes(part->bytes, MIN(length, BRIEF_BYTES));
		print_text(length > BRIEF_BYTES ? "..." : "");
	}
}

void mad_print_main_fields(const struct decoded_mad *decoded)
{
	const struct mad_dissection *parts = &decoded->parts;
	uint32_t modifier = mad_attr_modifier(decoded->record->data);

	if (modifier && mad_class(decoded->record->data) != MAD_CLASS_CM) {
		print_text(" modifier ");
		print_hex(modifier);
	}
	values_print_brief(&parts->class_header);

	if (decoded->has_table) {
		print_text(" records ");
		print_uint(record_count(decoded));
		if (record_count(decoded) == 1) {
			struct mad_part record = table_record(decoded, 0);

			print_brief_part(decoded, &record);
		}
	} else if (!parts->is_table) {
		print_brief_part(decoded, &parts->payload);
	}
}

static void print_whole_part(const struct decoded_mad *decoded, const struct mad_part *part)
{
	print_object_begin();
	values_print_all(part);
	if (!part->layout) {
		print_break();
		print_key_as("bytes", "bytes");
		if (is_masked(decoded)) {
			print_text(" ");
			print_string("masked");
		} else {
			values_print_dump(part->bytes,
					  print_style.json ? part->length : without_padding(part));
		}
	}
	print_object_end();
}

static void print_table(const struct decoded_mad *decoded)
{
	print_key_as("records", "");
	print_objects_begin();
	for (size_t i = 0; i < record_count(decoded); i++) {
		struct mad_part record = table_record(decoded, i);

		if (!print_style.json) {
			print_break();
			print_text("record ");
			print_uint(i + 1);
			print_text(":");
		}
		print_whole_part(decoded, &record);
	}
	print_objects_end();
}

static void print_header_number(const char *key, uint32_t number)
{
	print_break();
	print_key(key);
	print_uint(number);
}

static void print_every_field(const struct decoded_mad *decoded)
{
	const struct mad_dissection *parts = &decoded->parts;
	const uint8_t *mad = decoded->record->data;

	print_header_number("base_version", mad_base_version(mad));
	print_header_number("class_version", mad_class_version(mad));
	print_header_number("attr_modifier", mad_attr_modifier(mad));
	print_header_number("remote_qpn", decoded->record->remote_qpn);
	print_header_number("length", decoded->record->length);
	values_print_all(&parts->class_header);

	if (decoded->has_table) {
		print_table(decoded);
	} else if (!parts->is_table && parts->payload.length) {
		print_key_as("fields", "");
		print_whole_part(decoded, &parts->payload);
	}
}

void mad_print_contents(const struct decoded_mad *decoded)
{
	if (print_style.json || print_style.detail)
		print_every_field(decoded);
	if (print_style.raw) {
		print_key_as("raw", "");
		values_print_dump(decoded->record->data, decoded->record->length);
	}
}
