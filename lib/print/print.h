/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rows of named values, as text or as JSON, so that no caller has to ask which.
 * Keys and strings are escaped; the punctuation that callers pass for the text
 * form is not, and never appears in JSON.
 */
#ifndef PRINT_PRINT_H
#define PRINT_PRINT_H

#include "print/json.h"
#include "print/output.h"

extern struct print_style {
	unsigned int detail; /* how many -d */
	bool json;
	bool pretty;
	bool oneline;
	bool raw;
	bool verbose;
	bool timestamps;
	bool color;
	bool flat;	       /* iproute2 6.1's layout */
	const char *separator; /* between the values, inside an array of text */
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

static __always_inline void print_text(const char *punctuation)
{
	if (!print_style.json)
		out_string(punctuation);
}

/* In text a value follows "KEY ", or @text_label. */
void print_key(const char *key);

/* The same, and quicker, for a key of our own that needs no escaping. */
static inline void print_label(const char *key)
{
	if (print_style.json) {
		json_key(key);
	} else {
		out_any_string(key);
		out_char(' ');
	}
}

static __always_inline void print_key_as(const char *key, const char *text_label)
{
	if (print_style.json)
		json_key(key);
	else
		out_string(text_label);
}

void print_uint(uint64_t number);
void print_int(int64_t number);
void print_on_off(bool on);
void print_string(const char *text);

/* 0x2a in text, "2a" in JSON. */
void print_hex(uint64_t number);

/* 0x002a in text, "0x002a" in JSON. */
void print_padded_hex(uint64_t number, unsigned int digits);

/* Text that may hold spaces, and cannot break out of its quotes. */
void print_quoted(const char *text);

/* In text just @word, if it is set. */
void print_flag(const char *key, const char *word, bool is_set);

/* Structure that only JSON has. */
void print_object_begin(void);
void print_object_end(void);
void print_objects_begin(void);
void print_objects_end(void);

/* iproute2's palette. */
enum color {
	COLOR_NONE = 0,
	COLOR_FAILURE = 31,
	COLOR_WARNING = 33,
	COLOR_ADDRESS = 35,
	COLOR_NAME = 36,
};

static inline void print_color(enum color color)
{
	if (print_style.color)
		out_format("\033[%dm", color);
}

/* JSON's null. */
void print_null(const char *word);

/* A number that the caller has formatted, such as a fraction. */
void print_numeral(const char *digits);

/* In text, @separator comes between the values. Arrays do not nest. */
void print_array_begin(const char *opening, const char *separator);
void print_array_end(const char *closing);

/* "KEY VALUE " */
void print_uint_pair(const char *key, uint64_t number);
void print_string_pair(const char *key, const char *text);
void print_fraction_pair(const char *key, double number);

/* Members that text does not show. */
static inline void print_json_uint(const char *key, uint64_t number)
{
	if (print_style.json) {
		json_key(key);
		print_uint(number);
	}
}

static inline void print_json_string(const char *key, const char *text)
{
	if (print_style.json)
		print_string_pair(key, text);
}

#endif
