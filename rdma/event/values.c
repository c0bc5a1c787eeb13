// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "event/values.h"
#include "mad/classes.h"
#include "mad/cm.h"
#include "print/cache.h"
#include "print/print.h"

#define HOP_COUNT_OFFSET 7
#define MAX_HOPS 63
#define DUMP_WIDTH 16
#define BRIEF_ROWS 32

static const char hex_digits[] = "0123456789abcdef";

static void print_any_gid(const void *gid)
{
	char text[ADDRESS_TEXT_SIZE];

	print_string(inet_ntop(AF_INET6, gid, text, sizeof(text)));
}

/* inet_ntop() costs more than all the rest of a line, and a capture has few addresses. */
void print_gid(const uint8_t gid[16])
{
	print_cached(print_any_gid, gid, 16);
}

static void print_any_address(const void *address)
{
	char text[ADDRESS_TEXT_SIZE];

	print_string(address_text(text, address));
}

void print_address(const struct mad_address *address)
{
	print_cached(print_any_address, address, sizeof(*address));
}

void values_print_bytes(const uint8_t *bytes, size_t length)
{
	char text[2 * MAD_MAX_SIZE + 1];

	length = MIN(length, MAD_MAX_SIZE);
	for (size_t i = 0; i < length; i++) {
		text[2 * i] = hex_digits[bytes[i] >> 4];
		text[2 * i + 1] = hex_digits[bytes[i] & 0xf];
	}
	text[2 * length] = '\0';
	print_string(text);
}

void values_print_dump(const uint8_t *bytes, size_t length)
{
	char offset[sizeof("0000:") + 16];

	if (print_style.json) {
		values_print_bytes(bytes, length);
		return;
	}
	for (size_t at = 0; at < length; at += 4) {
		if (at % DUMP_WIDTH == 0) {
			print_break();
			snprintf(offset, sizeof(offset), "%04zx:", at);
			print_text(offset);
		}
		print_text(" ");
		values_print_bytes(bytes + at, MIN(length - at, 4));
	}
}

/* Text leaves out the zeros that pad private data. */
static void show_bytes(const struct mad_value *value)
{
	size_t length = value->field->bits / 8;

	while (!print_style.json && length > 1 && !value->bytes[length - 1])
		length--;
	values_print_bytes(value->bytes, length);
}

static void show_decimal(const struct mad_value *value)
{
	print_uint(value->number);
}

/* Most JSON readers would round a 64-bit number. */
static void show_hex(const struct mad_value *value)
{
	if (print_style.json && value->field->bits <= 32)
		print_uint(value->number);
	else
		print_padded_hex(value->number, (value->field->bits + 3) / 4);
}

static void show_enum(const struct mad_value *value)
{
	const char *name = name_of(value->field->names, value->number);
	char key[64];

	if (!name || print_style.json)
		print_uint(value->number);
	if (name && print_style.json) {
		snprintf(key, sizeof(key), "%s_name", value->field->name);
		print_key(key);
	}
	if (name)
		print_string(name);
}

static void show_key(const struct mad_value *value)
{
	if (!print_style.raw)
		print_string("masked");
	else if (value->field->bits == 64)
		show_hex(value);
	else
		show_bytes(value);
}

static void show_gid(const struct mad_value *value)
{
	print_gid(value->bytes);
}

static void show_ip(const struct mad_value *value)
{
	struct mad_address address = { .gid = { [10] = 0xff, [11] = 0xff }, .has_gid = true };
	size_t size = value->field->bits / 8;

	memcpy(address.gid + sizeof(address.gid) - size, value->bytes, size);
	print_address(&address);
}

static void show_text(const struct mad_value *value)
{
	char text[MAD_SIZE];
	size_t length = MIN(value->field->bits / 8U, sizeof(text) - 1);

	memcpy(text, value->bytes, length);
	text[length] = '\0';
	print_quoted(text);
}

void values_print_service(uint64_t service_id)
{
	const char *port_space = cm_port_space(service_id);

	if (!port_space || print_style.json) {
		print_key("service_id");
		print_padded_hex(service_id, 16);
	}
	if (port_space) {
		print_key_as("port_space", "");
		print_string(port_space);
		print_key_as("service_port", " port ");
		print_uint(service_id & 0xffff);
	}
}

void values_print_kind(uint8_t class, uint16_t attr)
{
	print_json_uint("class", class);
	if (mad_class_name(class))
		print_json_string("class_name", mad_class_name(class));
	print_json_uint("attr", attr);
	if (mad_attr_name(class, attr))
		print_json_string("attr_name", mad_attr_name(class, attr));
}

/* With the leading 0, as smpquery -D takes it. */
static void show_path(const struct mad_value *value)
{
	print_array_begin("", ",");
	for (size_t hop = 0; hop <= MIN(value->part[HOP_COUNT_OFFSET], MAX_HOPS); hop++)
		print_uint(value->bytes[hop]);
	print_array_end("");
}

static void (*const show[])(const struct mad_value *value) = {
	[MAD_DECIMAL] = show_decimal, [MAD_HEX] = show_hex,	[MAD_ENUM] = show_enum,
	[MAD_KEY] = show_key,	      [MAD_GID] = show_gid,	[MAD_IP] = show_ip,
	[MAD_TEXT] = show_text,	      [MAD_BYTES] = show_bytes, [MAD_PATH] = show_path,
};

static void show_column(const struct mad_value *column, size_t most_rows)
{
	size_t rows = print_style.json ? column->table->rows : mad_rows_in_use(column);

	print_array_begin("", ",");
	for (size_t row = 0; row < MIN(rows, most_rows); row++) {
		const struct mad_value cell = mad_cell(column, row);

		show[cell.field->type](&cell);
	}
	print_array_end(rows > most_rows ? ",..." : "");
}

static __always_inline void print_value(const struct mad_value *value, size_t most_rows)
{
	if (value->field->type == MAD_SERVICE_ID) {
		values_print_service(value->number);
		return;
	}
	print_label(value->field->name);
	if (value->table)
		show_column(value, most_rows);
	else
		show[value->field->type](value);
}

static void print_on_the_line(const struct mad_value *value)
{
	out_char(' ');
	print_value(value, BRIEF_ROWS);
}

static void print_on_its_own_line(const struct mad_value *value)
{
	print_break();
	print_value(value, SIZE_MAX);
}

void values_print_brief(const struct mad_part *part)
{
	mad_walk(part, true, print_on_the_line);
}

void values_print_all(const struct mad_part *part)
{
	mad_walk(part, false, print_on_its_own_line);
}
