// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>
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

/* All eight at once: each digit is spread to a byte, and those above 9 move up to the letters. */
static uint64_t hex_digits_of(uint32_t number)
{
	const uint64_t ones = 0x0101010101010101;
	uint64_t digits = number;

	digits = (digits | digits << 16) & 0x0000ffff0000ffff;
	digits = (digits | digits << 8) & 0x00ff00ff00ff00ff;
	digits = (digits | digits << 4) & 0xf * ones;
	return htobe64(digits + '0' * ones + ((digits + 6 * ones) >> 4 & ones) * ('a' - '9' - 1));
}

void out_padded_hex(uint64_t number, unsigned int digits)
{
	uint64_t first = number << (64 - 4 * digits);
	uint64_t text[] = { hex_digits_of(first >> 32), hex_digits_of(first) };

	memcpy(out_room(sizeof(text)), text, sizeof(text));
	output.used += digits;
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
