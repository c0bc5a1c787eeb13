/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rows of named values, as text or as JSON, so that no caller has to ask which.
 * Keys and strings are escaped; the punctuation that callers pass for the text
 * form is not, and never appears in JSON.
 */
#ifndef PRINT_H
#define PRINT_H

#include "util.h"

extern struct print_style {
	unsigned int detail; /* how many -d */
	bool json;
	bool pretty;
	bool oneline;
	bool raw;
	bool flat; /* iproute2 6.1's layout */
} print_style;

/*
 * A command's rows form one JSON array. Rows printed outside a list are a
 * stream: one object a line.
 */
void print_list_begin(void);
void print_list_end(void);

void print_row_begin(void);
void print_row_end(void);

/* Two of iproute2's rows end differently: with a backslash under -o, and unbroken in JSON. */
void print_row_end_soft(void);

/* Starts a continuation line; the optional one is left out of the flat layout. */
void print_break(void);
void print_optional_break(void);

void print_text(const char *punctuation);

/* In text a value follows "KEY ", or @text_label. */
void print_key(const char *key);
void print_key_as(const char *key, const char *text_label);

void print_uint(uint64_t number);
void print_int(int64_t number);
void print_on_off(bool on);
void print_string(const char *text);

/* 0x2a in text, "2a" in JSON. */
void print_hex(uint64_t number);

/* A number that the caller has formatted, such as a fraction. */
void print_numeral(const char *digits);

/* In text, @separator comes between the values. Arrays do not nest. */
void print_array_begin(const char *opening, const char *separator);
void print_array_end(const char *closing);

/* "KEY VALUE " */
void print_uint_pair(const char *key, uint64_t number);
void print_string_pair(const char *key, const char *text);

/* Members that text does not show. */
void print_json_uint(const char *key, uint64_t number);
void print_json_string(const char *key, const char *text);

#endif
