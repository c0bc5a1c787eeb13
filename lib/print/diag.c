// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/unicode.h"
#include "print/diag.h"
#include "print/output.h"
#include "sys/loop.h"

#define MESSAGE_MAX 2048
#define ESCAPE_LENGTH (sizeof("\\xff") - 1)

static char warning[MESSAGE_MAX];

const char *last_warning(void)
{
	return warning;
}

void notice(const char *format, ...)
{
	char message[MESSAGE_MAX], line[MESSAGE_MAX * ESCAPE_LENGTH];
	const char *from = message;
	char *to = line;
	va_list values;

	va_start(values, format);
	vsnprintf(message, sizeof(message), format, values);
	va_end(values);

	if (!strncmp(message, "Warning", strlen("Warning")))
		memcpy(warning, message, sizeof(warning));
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
	write_all(STDERR_FILENO, line, to - line);
}

const char *write_error_text(int err)
{
	return err == ETIMEDOUT && loop_was_interrupted() ? "its reader has stalled" :
							    strerror(err);
}
