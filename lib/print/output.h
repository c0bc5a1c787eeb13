/* SPDX-License-Identifier: GPL-2.0-only */
/* Standard output, buffered. Nothing else in the program writes to it. */
#ifndef PRINT_OUTPUT_H
#define PRINT_OUTPUT_H

#include <string.h>

#include "base/util.h"

#define OUTPUT_BUFFER_SIZE 65536

/* Only lib/print uses this. It is here so that a line's many short writes can be inline. */
extern struct output {
	size_t used;
	uint64_t flushed;
	char data[OUTPUT_BUFFER_SIZE];
} output;

/* Call before opening anything, so that no file or socket can take stdout's number. */
void out_init(void);

/* Returns out_error(). */
int out_flush(void);

/* Drops what has not been flushed. */
void out_discard(void);

/* The errno of the first write that failed, or 0. Later output is discarded. */
int out_error(void);

/* Sends what @print writes to @fd instead. Returns 0, or the errno of a write that failed. */
int out_divert(int fd, void (*print)(void *context), void *context);

/* Where the next bytes go, with room for @length of them, a few at most. */
static inline char *out_room(size_t length)
{
	if (output.used > sizeof(output.data) - length)
		out_flush();
	return output.data + output.used;
}

static inline void out_written_to(const char *end)
{
	output.used = end - output.data;
}

/* The numbers from 00 to 99, two characters each. */
extern const char digit_pairs[];

/* Room that counts as written, for the caller to fill. */
static inline char *out_claim(size_t length)
{
	char *room = out_room(length);

	output.used += length;
	return room;
}

static inline void out_char(char c)
{
	*out_claim(1) = c;
}

void out_bytes(const char *bytes, size_t length);
void out_any_string(const char *string);

static __always_inline void out_string(const char *string)
{
	if (__builtin_constant_p(strlen(string)) && strlen(string) <= 64)
		memcpy(out_claim(strlen(string)), string, strlen(string));
	else
		out_any_string(string);
}

/* Writes the printable ASCII that @text begins with, or some of it, and returns the rest. */
static inline const char *out_ascii(const char *text)
{
	char *to = output.data + output.used, *end = output.data + sizeof(output.data);

	for (char c; to < end && (c = *text) >= ' ' && c <= '~'; text++)
		*to++ = c;
	out_written_to(to);
	return text;
}

static inline unsigned int hex_length(uint64_t number)
{
	return (67 - __builtin_clzll(number | 1)) / 4;
}

void out_decimal(uint64_t number);
void out_hex(uint64_t number);

/* The last 1 to 16 digits. */
void out_padded_hex(uint64_t number, unsigned int digits);
void out_format(const char *format, ...) __printf(1, 2);

#endif
