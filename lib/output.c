// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output.h"

struct output output;
static int destination = STDOUT_FILENO;
static _Atomic int first_error; /* a thread that does not print may ask */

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
	struct pollfd writable = { .fd = destination, .events = POLLOUT };
	size_t done = 0;

	while (done < output.used && !first_error) {
		ssize_t written = write(destination, output.data + done, output.used - done);

		if (written >= 0)
			done += written;
		else if (errno == EAGAIN)
			poll(&writable, 1, -1);
		else if (errno != EINTR)
			first_error = errno;
	}
	output.flushed += output.used;
	output.used = 0;
	return first_error;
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
	char *to = output.data + output.used, *end = output.data + sizeof(output.data);

	while (*string && to < end)
		*to++ = *string++;
	out_written_to(to);
	if (*string)
		out_bytes(string, strlen(string));
}

void out_decimal(uint64_t number)
{
	out_written_to(put_digits(out_room(MAX_DIGITS), number, 10));
}

void out_hex(uint64_t number)
{
	out_written_to(put_digits(out_room(MAX_DIGITS), number, 16));
}

/* clang-format off */
#define HEX_ROW(high) high "0" high "1" high "2" high "3" high "4" high "5" high "6" high "7" \
		      high "8" high "9" high "a" high "b" high "c" high "d" high "e" high "f"
/* clang-format on */

void out_padded_hex(uint64_t number, unsigned int digits)
{
	static const char pairs[] = HEX_ROW("0") HEX_ROW("1") HEX_ROW("2") HEX_ROW("3") HEX_ROW("4")
		HEX_ROW("5") HEX_ROW("6") HEX_ROW("7") HEX_ROW("8") HEX_ROW("9") HEX_ROW("a")
			HEX_ROW("b") HEX_ROW("c") HEX_ROW("d") HEX_ROW("e") HEX_ROW("f");
	uint64_t first = number << (64 - 4 * digits);
	char *to = out_room(16);

#pragma GCC unroll 8
	for (size_t i = 0; i < 8; i++)
		memcpy(to + 2 * i, pairs + 2 * (first >> (56 - 8 * i) & 0xff), 2);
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
