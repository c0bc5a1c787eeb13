/* SPDX-License-Identifier: GPL-2.0-only */
/* Telling harmless text from bytes that could steer a terminal or break a parser. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include "base/util.h"

static inline bool is_printable_ascii(char c)
{
	return c >= ' ' && c <= '~';
}

/* The length of the character that starts @text, or 0 if that is not well-formed UTF-8. */
size_t utf8_decode(const char *text, uint32_t *code_point);

/* False for control characters, line separators and changes of writing direction. */
bool is_printable(uint32_t code_point);

/* How many bytes at the start of @text are printable characters. */
size_t printable_span(const char *text);

#endif
