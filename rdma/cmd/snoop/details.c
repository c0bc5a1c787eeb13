// SPDX-License-Identifier: GPL-2.0-only
/* The contents of a MAD, as opposed to who sent it and how it ended. */
#include <string.h>

#include "cmd/snoop/details.h"
#include "cmd/snoop/values.h"
#include "mad/header.h"
#include "print/print.h"

#define BRIEF_BYTES 16

static size_t record_count(const struct sighting *sighting)
{
	size_t size = sighting->dissection.record_size;

	return size ? sighting->table_length / size : 0;
}

static struct mad_part table_record(const struct sighting *sighting, size_t index)
{
	size_t size = sighting->dissection.record_size;

	return (struct mad_part){ sighting->dissection.payload.layout,
				  sighting->table + index * size, size, MAD_EVERY_COMPONENT };
}

static size_t without_padding(const struct mad_part *part)
{
	size_t length = part->length;

	while (length && !part->bytes[length - 1])
		length--;
	return length;
}

static bool is_masked(const struct sighting *sighting)
{
	return sighting->dissection.payload_is_secret && !print_style.raw;
}

/* A key shows as zeros, so that the other bytes keep their offsets. */
static struct mad_part without_key(const struct sighting *sighting, struct mad_part payload,
				   uint8_t copy[MAD_MAX_SIZE])
{
	if (sighting->dissection.payload_has_leading_key && !payload.layout && !print_style.raw) {
		payload.bytes = memcpy(copy, payload.bytes, payload.length);
		memset(copy, 0, sizeof(uint64_t));
	}
	return payload;
}

/* Scripts read "bytes" of every attribute but these, so JSON has it beside their fields. */
static bool never_had_bytes(const uint8_t *mad)
{
	static const char *const attrs_by_class[UINT8_MAX + 1] = {
		[MAD_CLASS_SMP_LID] = "\x01\x02\x03\x10\x11\x12\x15\x16\x20",
		[MAD_CLASS_SA] = "\x01\x02\x03\x11\x12\x14\x18\x20\x31\x33\x35\x38\xf3",
		[MAD_CLASS_PERF] = "\x01\x02\x03\x12\x1d",
	};
	const char *attrs = attrs_by_class[mad_class(mad) & ~0x80];

	return mad_class(mad) == MAD_CLASS_CM ||
	       (attrs && mad_attr(mad) <= UINT8_MAX && strchr(attrs, mad_attr(mad)));
}

static bool shows_bytes(const struct sighting *sighting)
{
	return !sighting->dissection.payload.layout ||
	       (print_style.json && !never_had_bytes(sighting->record->data));
}

static void print_brief_part(const struct sighting *sighting, const struct mad_part *part)
{
	size_t length = part->layout || is_masked(sighting) ? 0 : without_padding(part);

	values_print_brief(part);
	if (length) {
		print_text(" bytes ");
		values_print_bytes(part->bytes, MIN(length, BRIEF_BYTES));
		print_text(length > BRIEF_BYTES ? "..." : "");
	}
}

void details_print_brief(const struct sighting *sighting)
{
	const struct mad_dissection *dissection = &sighting->dissection;
	uint32_t modifier = mad_attr_modifier(sighting->record->data);

	if (modifier && mad_class(sighting->record->data) != MAD_CLASS_CM) {
		print_text(" modifier ");
		print_hex(modifier);
	}
	values_print_brief(&dissection->class_header);

	if (sighting->has_table) {
		print_text(" records ");
		print_uint(record_count(sighting));
		if (record_count(sighting) == 1) {
			struct mad_part record = table_record(sighting, 0);

			print_brief_part(sighting, &record);
		}
	} else if (!dissection->is_table) {
		print_brief_part(sighting, &dissection->payload);
	}
}

static void print_whole_part(const struct sighting *sighting, const struct mad_part *part,
			     const struct mad_part *bytes)
{
	print_object_begin();
	values_print_all(part);
	if (shows_bytes(sighting)) {
		print_break();
		print_key_as("bytes", "bytes");
		if (is_masked(sighting)) {
			print_text(" ");
			print_string("masked");
		} else {
			values_print_dump(bytes->bytes, print_style.json ? bytes->length :
									   without_padding(bytes));
		}
	}
	print_object_end();
}

static void print_payload(const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;
	const struct mad_part *payload = &sighting->dissection.payload;
	struct mad_part bytes = *payload;
	uint8_t copy[MAD_MAX_SIZE];

	if (payload->layout && shows_bytes(sighting))
		bytes = mad_payload_bytes(record->data, record->length);
	if (!bytes.length)
		return;
	bytes = without_key(sighting, bytes, copy);
	print_key_as("fields", "");
	print_whole_part(sighting, payload, &bytes);
}

static void print_table(const struct sighting *sighting)
{
	print_key_as("records", "");
	print_objects_begin();
	for (size_t i = 0; i < record_count(sighting); i++) {
		struct mad_part record = table_record(sighting, i);

		if (!print_style.json) {
			print_break();
			print_text("record ");
			print_uint(i + 1);
			print_text(":");
		}
		print_whole_part(sighting, &record, &record);
	}
	print_objects_end();
}

static void print_header_number(const char *key, uint32_t number)
{
	print_break();
	print_key(key);
	print_uint(number);
}

static void print_every_field(const struct sighting *sighting)
{
	const struct mad_dissection *dissection = &sighting->dissection;
	const uint8_t *mad = sighting->record->data;

	print_header_number("base_version", mad_base_version(mad));
	print_header_number("class_version", mad_class_version(mad));
	print_header_number("attr_modifier", mad_attr_modifier(mad));
	print_header_number("remote_qpn", sighting->record->remote_qpn);
	print_header_number("length", sighting->record->length);
	values_print_all(&dissection->class_header);

	if (sighting->has_table)
		print_table(sighting);
	else if (!dissection->is_table)
		print_payload(sighting);
}

void details_print(const struct sighting *sighting)
{
	if (print_style.json || print_style.detail)
		print_every_field(sighting);
	if (print_style.raw) {
		print_key_as("raw", "");
		values_print_dump(sighting->record->data, sighting->record->length);
	}
}
