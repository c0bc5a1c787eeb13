// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/unicode.h"
#include "print/json.h"
#include "print/output.h"

#define PLAIN_RUN 64

static struct {
	unsigned int depth;
	bool pretty;
	bool follows_value;
} json;

void json_document_begin(bool pretty)
{
	json.depth = 0;
	json.pretty = pretty;
	json.follows_value = false;
}

void json_document_end(void)
{
	out_char('\n');
}

void json_value(void)
{
	if (json.follows_value)
		out_char(',');
	json.follows_value = true;
}

static void start_line(void)
{
	out_char('\n');
	for (unsigned int i = 0; i < json.depth; i++)
		out_string("    ");
}

static void descend(char bracket)
{
	json_value();
	out_char(bracket);
	json.depth++;
	json.follows_value = false;
}

void json_object_begin(void)
{
	descend('{');
}

void json_object_end(void)
{
	json.depth--;
	if (json.pretty && json.follows_value)
		start_line();
	out_char('}');
	json.follows_value = true;
}

void json_array_begin(void)
{
	descend('[');
	if (json.pretty)
		out_char(' ');
}

void json_array_end(void)
{
	json.depth--;
	if (json.pretty && json.follows_value)
		out_char(' ');
	out_char(']');
	json.follows_value = true;
}

/* Writes one character that is not plain ASCII, and returns how many bytes it had. */
static size_t write_special(const char *text)
{
	static const char special[] = "\"\\\b\f\n\r\t", letter[] = "\"\\bfnrt";
	const char *found = strchr(special, *text);
	uint32_t code_point;
	size_t length = utf8_decode(text, &code_point);

	if (found)
		out_format("\\%c", letter[found - special]);
	else if (!length)
		out_format("\\\\x%02x", (unsigned char)*text);
	else if (!is_printable(code_point))
		out_format("\\u%04x", code_point);
	else
		out_bytes(text, length);
	return length ?: 1;
}

static void write_quoted(const char *text)
{
	out_char('"');
	while (*text) {
		char *to = out_room(PLAIN_RUN), *end = to + PLAIN_RUN;

		while (to < end && is_printable_ascii(*text) && *text != '"' && *text != '\\')
			*to++ = *text++;
		out_written_to(to);
		if (*text && to < end)
			text += write_special(text);
	}
	out_char('"');
}

static __always_inline void write_key(const char *key, bool is_plain)
{
	json_value();
	if (json.pretty)
		start_line();
	if (is_plain) {
		out_char('"');
		out_any_string(key);
		out_string("\":");
	} else {
		write_quoted(key);
		out_char(':');
	}
	if (json.pretty)
		out_char(' ');
	json.follows_value = false;
}

void json_key(const char *key)
{
	write_key(key, true);
}

void json_foreign_key(const char *key)
{
	write_key(key, false);
}

void json_string(const char *text)
{
	json_value();
	write_quoted(text);
}

uint64_t json_state(void)
{
	return json.depth << 2 | json.pretty << 1 | json.follows_value;
}

void json_restore(uint64_t state)
{
	json.depth = state >> 2;
	json.follows_value = state & 1;
}
