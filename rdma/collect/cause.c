// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>

#include "collect/cause.h"

const char *cause_format(struct cause *cause, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	vsnprintf(cause->text, sizeof(cause->text), format, values);
	va_end(values);
	cause->format = format;
	return cause->text;
}
