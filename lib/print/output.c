// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "print/output.h"
#include "sys/loop.h"

#define MAX_DIGITS 20
#define SHORT_STRING 16

/* clang-format off */
#define TEN(first) first "0" first "1" first "2" first "3" first "4" \
		   first "5" first "6" first "7" first "8" first "9"
#define SIXTEEN(first) TEN(first) first "a" first "b" first "c" first "d" first "e" first "f"
#define TEN_ROWS(row) row("0") row("1") row("2") row("3") row("4") \
		      row("5") row("6") row("7") row("8") row("9")

const char digit_pairs[] = TEN_ROWS(TEN);
static const char hex_pairs[] = TEN_ROWS(SIXTEEN) SIXTEEN("a") SIXTEEN("b") SIXTEEN("c")
				SIXTEEN("d") SIXTEEN("e") SIXTEEN("f");
/* clang-format on */

struct output output;
static int destination = STDOUT_FILENO;
static int first_error;

void out_init(void)
{
	int fd;

	/* Opened read-only, so that writing to a closed stream still fails. */
	do
		fd = open("/dev/null", O_RDONLY);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);

	/* A file size limit is a failed write like any other. */
	signal(SIGXFSZ, SIG_IGN);
}

int out_flush(void)
{
	if (!first_error && write_all(destination, output.data, output.used) < output.used)
		first_error = errno;
	output.flushed += output.used;
	output.used = 0;
	return first_error;
}

void out_discard(void)
{
	output.used = 0;
}

int out_error(void)
{
	return first_error;
}

int out_divert(int fd, void (*print)(void *context), void *context)
{
	int own_error = out_flush(), err;

	destination = fd;
	first_error = 0;
	print(context);
	err = out_flush();
	destination = STDOUT_FILENO;
	first_error = own_error;
	return err;
}

void out_bytes(const char *bytes, size_t length)
{
	while (length > sizeof(output.data) - output.used) {
		size_t room = sizeof(output.data) - output.used;

		memcpy(output.data + output.used, bytes, room);
		output.used += room;
		bytes += room;
		length -= room;
		out_flush();
	}
	memcpy(output.data + output.used, bytes, length);
	output.used += length;
}

/* Most strings are a few bytes, for which a loop beats measuring and copying. */
void out_any_string(const char *string)
{
	char *to = out_room(SHORT_STRING);

#pragma GCC unroll 16
	for (size_t i = 0; i < SHORT_STRING; i++) {
		to[i] = string[i];
		if (!to[i]) {
			output.used += i;
			return;
		}
	}
	out_bytes(string, strlen(string));
}

void out_decimal(uint64_t number)
{
	char *start = out_room(MAX_DIGITS), *end = start + 1, *digit;

	for (uint64_t least = 10; number >= least && end < start + MAX_DIGITS; least *= 10)
		end++;
	for (digit = end; number >= 10; number /= 100) {
		digit -= 2;
		memcpy(digit, digit_pairs + number % 100 * 2, 2);
	}
	if (digit > start)
		*start = (char)('0' + number);
	out_written_to(end);
}

void out_hex(uint64_t number)
{
	out_padded_hex(number, hex_length(number));
}

void out_padded_hex(uint64_t number, unsigned int digits)
{
	uint64_t first = number << (64 - 4 * digits);
	char *to = out_room(16);

#pragma GCC unroll 8
	for (size_t i = 0; i < 8; i++)
		memcpy(to + 2 * i, hex_pairs + 2 * (first >> (56 - 8 * i) & 0xff), 2);
	out_written_to(to + digits);
}

void out_format(const char *format, ...)
{
	va_list values;
	char *text;
	int length;

	va_start(values, format);
	length = vasprintf(&text, format, values);
	va_end(values);
	if (length < 0) {
		first_error = first_error ?: ENOMEM;
		return;
	}
	out_bytes(text, length);
	free(text);
}
