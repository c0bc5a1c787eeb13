// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "base/unicode.h"
#include "print/print.h"

struct print_style print_style;

static bool in_list, array_has_values;

void print_list_begin(void)
{
	in_list = true;
	if (print_style.json) {
		json_document_begin(print_style.pretty);
		json_array_begin();
	}
}

void print_list_end(void)
{
	in_list = false;
	if (print_style.json) {
		json_array_end();
		json_document_end();
	}
}

void print_row_begin(void)
{
	if (!print_style.json)
		return;
	if (!in_list)
		json_document_begin(false);
	json_object_begin();
}

void print_row_end(void)
{
	if (print_style.json)
		json_object_end();
	if (!(print_style.json && print_style.flat && in_list))
		out_char('\n');
}

static char line_separator(void)
{
	return print_style.oneline ? '\\' : '\n';
}

void print_row_end_soft(void)
{
	if (print_style.json)
		json_object_end();
	else
		out_char(line_separator());
}

void print_break(void)
{
	if (!print_style.json) {
		out_char(line_separator());
		out_string("    ");
	}
}

void print_optional_break(void)
{
	if (!print_style.flat || print_style.pretty)
		print_break();
}

/* @also names printable characters that must be escaped too. */
static void write_escaped(const char *text, const char *also)
{
	if (!also)
		text = out_ascii(text);
	while (*text) {
		size_t span = printable_span(text);

		if (also)
			span = MIN(span, strcspn(text, also));
		out_bytes(text, span);
		text += span;
		if (*text)
			out_format("\\x%02x", (unsigned char)*text++);
	}
}

void print_key(const char *key)
{
	if (print_style.json) {
		json_foreign_key(key);
	} else {
		write_escaped(key, NULL);
		out_char(' ');
	}
}

static void begin_value(void)
{
	if (print_style.json) {
		json_value();
	} else if (print_style.separator) {
		if (array_has_values)
			out_string(print_style.separator);
		array_has_values = true;
	}
}

void print_uint(uint64_t number)
{
	begin_value();
	out_decimal(number);
}

void print_int(int64_t number)
{
	begin_value();
	if (number < 0)
		out_char('-');
	out_decimal(number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void print_hex(uint64_t number)
{
	begin_value();
	out_string(print_style.json ? "\"" : "0x");
	out_hex(number);
	if (print_style.json)
		out_char('"');
}

void print_padded_hex(uint64_t number, unsigned int digits)
{
	begin_value();
	if (print_style.json)
		out_char('"');
	out_string("0x");
	out_padded_hex(number, digits);
	if (print_style.json)
		out_char('"');
}

void print_quoted(const char *text)
{
	if (print_style.json) {
		json_string(text);
		return;
	}
	out_char('"');
	write_escaped(text, "\"\\");
	out_char('"');
}

void print_flag(const char *key, const char *word, bool is_set)
{
	if (print_style.json) {
		json_key(key);
		print_on_off(is_set);
	} else if (is_set) {
		out_string(word);
	}
}

void print_object_begin(void)
{
	if (print_style.json)
		json_object_begin();
}

void print_object_end(void)
{
	if (print_style.json)
		json_object_end();
}

void print_objects_begin(void)
{
	if (print_style.json)
		json_array_begin();
}

void print_objects_end(void)
{
	if (print_style.json)
		json_array_end();
}

void print_numeral(const char *digits)
{
	begin_value();
	out_string(digits);
}

void print_null(const char *word)
{
	print_numeral(print_style.json ? "null" : word);
}

void print_on_off(bool on)
{
	static const char *const words[2][2] = { { "off", "on" }, { "false", "true" } };

	begin_value();
	out_string(words[print_style.json][on]);
}

void print_string(const char *text)
{
	if (print_style.json) {
		json_string(text);
	} else {
		begin_value();
		write_escaped(text, NULL);
	}
}

void print_array_begin(const char *opening, const char *separator)
{
	if (print_style.json)
		json_array_begin();
	print_text(opening);
	print_style.separator = separator;
	array_has_values = false;
}

void print_array_end(const char *closing)
{
	if (print_style.json)
		json_array_end();
	print_text(closing);
	print_style.separator = NULL;
}

void print_uint_pair(const char *key, uint64_t number)
{
	print_key(key);
	print_uint(number);
	print_text(" ");
}

/* Six digits after the point keep one error a day above zero. */
void print_fraction_pair(const char *key, double number)
{
	char text[64];
	int length = snprintf(text, sizeof(text), "%.*f", number < 1000 ? 6 : 1, number);

	while (text[length - 1] == '0')
		length--;
	text[length - (text[length - 1] == '.')] = '\0';
	print_key(key);
	print_numeral(text);
	print_text(" ");
}

void print_string_pair(const char *key, const char *text)
{
	print_key(key);
	print_string(text);
	print_text(" ");
}
