/* SPDX-License-Identifier: GPL-2.0-only */
/* Standard output, buffered. Nothing else in the program writes to it. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "util.h"

#define OUTPUT_BUFFER_SIZE 65536

/* Public only so that out_char() can be inline: listings call it for every byte. */
extern struct output {
	size_t used;
	char data[OUTPUT_BUFFER_SIZE];
} output;

/* Call before opening anything, so that no file or socket can take stdout's number. */
void out_init(void);

/* Returns out_error(). */
int out_flush(void);

/* The errno of the first write that failed, or 0. Later output is discarded. */
int out_error(void);

static inline void out_char(char c)
{
	if (output.used == sizeof(output.data))
		out_flush();
	output.data[output.used++] = c;
}

void out_bytes(const char *bytes, size_t length);
void out_string(const char *string);
void out_decimal(uint64_t number);
void out_hex(uint64_t number);
void out_format(const char *format, ...) __printf(1, 2);

#endif
