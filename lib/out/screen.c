// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "out/screen.h"
#include "base/unicode.h"

#define HOME "\033[H"
#define ERASE_TO_LINE_END "\033[K"
#define ERASE_TO_SCREEN_END "\033[J"
#define BAR_HEIGHTS 8

static struct screen_size size, cursor;

bool screen_is_usable(void)
{
	return isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb") != 0;
}

struct screen_size screen_begin(void)
{
	struct winsize window = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
	/* Not the last column either: terminals differ on what an erase does after it. */
	size = (struct screen_size){ (window.ws_col ?: 80) - 1, (window.ws_row ?: 24) - 1 };
	cursor = (struct screen_size){ 0 };
	out_string(HOME);
	return size;
}

void screen_end(void)
{
	out_string(ERASE_TO_SCREEN_END);
}

void screen_end_line(void)
{
	if (cursor.rows < size.rows)
		out_string(ERASE_TO_LINE_END "\n");
	cursor = (struct screen_size){ 0, cursor.rows + 1 };
}

size_t screen_columns_left(void)
{
	return cursor.rows < size.rows ? size.columns - cursor.columns : 0;
}

void screen_text(enum color color, const char *format, ...)
{
	char text[512];
	va_list values;

	va_start(values, format);
	vsnprintf(text, sizeof(text), format, values);
	va_end(values);

	if (color)
		print_color(color);
	for (const char *c = text; *c && screen_columns_left(); c++, cursor.columns++)
		out_char((char)(is_printable_ascii(*c) ? *c : '?'));
	if (color)
		print_color(COLOR_NONE);
}

/* By the locale's name, which says what the terminal does even if it is not installed. */
static bool takes_utf8(void)
{
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *locale = getenv(variables[i]);

		if (locale && *locale)
			return strcasestr(locale, "UTF-8") || strcasestr(locale, "utf8");
	}
	return false;
}

void screen_sparkline(enum color color, const double *values, size_t count)
{
	bool is_utf8 = takes_utf8();
	double largest = 0;

	for (size_t i = 0; i < count; i++)
		largest = MAX(largest, values[i]);
	print_color(color);
	for (size_t i = 0; i < count && screen_columns_left(); i++, cursor.columns++) {
		/* The lowest bar is for zero alone. */
		unsigned int height =
			values[i] > 0 ?
				1 + (unsigned int)(values[i] / largest * (BAR_HEIGHTS - 2) + 0.5) :
				0;

		if (values[i] < 0)
			out_char(' ');
		else if (is_utf8)
			out_format("\xe2\x96%c", 0x81 + height); /* U+2581 and up */
		else
			out_char("_.:-=+*#"[height]);
	}
	print_color(COLOR_NONE);
}
