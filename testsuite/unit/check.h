/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNIT_CHECK_H
#define UNIT_CHECK_H

#include <err.h>
#include <string.h>

#define CHECK(condition) \
	((condition) ? (void)0 : errx(1, "%s:%d: not true: %s", __FILE__, __LINE__, #condition))

#define CHECK_TEXT(got, expected) check_text(got, expected, __LINE__)

static inline void check_text(const char *got, const char *expected, int line)
{
	if (!got || strcmp(got, expected) != 0)
		errx(1, "line %d: got '%s', expected '%s'", line, got ?: "(null)", expected);
}

#endif
