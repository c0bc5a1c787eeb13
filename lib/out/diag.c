// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "out/diag.h"
#include "out/output.h"
#include "base/unicode.h"

#define MESSAGE_MAX 2048
#define ESCAPE_LENGTH (sizeof("\\xff") - 1)

void notice(const char *format, ...)
{
	char message[MESSAGE_MAX], line[MESSAGE_MAX * ESCAPE_LENGTH];
	const char *from = message;
	char *to = line;
	va_list values;

	va_start(values, format);
	vsnprintf(message, sizeof(message), format, values);
	va_end(values);

	while (*from) {
		size_t span = printable_span(from);

		to = mempcpy(to, from, span);
		from += span;
		if (*from)
			to += snprintf(to, ESCAPE_LENGTH + 1, "\\x%02x", (unsigned char)*from++);
	}
	*to++ = '\n';

	/* Where both streams go to one place, the message belongs after the rows so far. */
	out_flush();
	fwrite(line, 1, to - line, stderr);
}

static void *or_exit(void *memory)
{
	if (memory)
		return memory;
	notice("Out of memory.");
	exit(EXIT_FAILURE);
}

void *resize_array(void *array, size_t count, size_t item_size)
{
	size_t size;

	return or_exit(__builtin_mul_overflow(count, item_size, &size) ? NULL :
									 realloc(array, size ?: 1));
}

void *zeroed(size_t size)
{
	return or_exit(calloc(1, size));
}

void word_list_add(struct word_list *list, const char *word)
{
	const size_t limit = sizeof(list->text) - sizeof(", ...");
	const char *separator = list->length ? ", " : "";

	if (list->length > limit)
		return;
	if (list->length + strlen(separator) + strlen(word) > limit) {
		stpcpy(stpcpy(list->text + list->length, separator), "...");
		list->length = sizeof(list->text);
		return;
	}
	list->length = stpcpy(stpcpy(list->text + list->length, separator), word) - list->text;
}
