// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/unicode.h"
#include "print/grid.h"

#define HOME "\033[H"
#define ERASE_TO_LINE_END "\033[K"
#define ERASE_TO_SCREEN_END "\033[J"
#define BAR_HEIGHTS 8

bool screen_is_usable(void)
{
	return isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb") != 0;
}

struct grid grid_on_screen(void)
{
	struct winsize window = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
	out_string(HOME);
	/* Not the last column either: terminals differ on what an erase does after it. */
	return (struct grid){ (window.ws_col ?: 80) - 1, (window.ws_row ?: 24) - 1,
			      .is_screen = true };
}

void grid_end(const struct grid *grid)
{
	if (grid->is_screen)
		out_string(ERASE_TO_SCREEN_END);
}

void grid_end_line(struct grid *grid)
{
	if (grid->y++ < grid->height)
		out_string(grid->is_screen ? ERASE_TO_LINE_END "\n" : "\n");
	grid->x = 0;
}

size_t grid_columns_left(const struct grid *grid)
{
	return grid->y < grid->height ? grid->width - grid->x : 0;
}

void grid_text(struct grid *grid, enum color color, const char *format, ...)
{
	char text[512];
	va_list values;

	va_start(values, format);
	vsnprintf(text, sizeof(text), format, values);
	va_end(values);

	if (color)
		print_color(color);
	for (const char *c = text; *c && grid_columns_left(grid); c++, grid->x++)
		out_char((char)(is_printable_ascii(*c) ? *c : '?'));
	if (color)
		print_color(COLOR_NONE);
}

void grid_paragraph(struct grid *grid, enum color color, const char *text)
{
	for (size_t at = 0; at < strlen(text) && grid_columns_left(grid); at += grid->width) {
		grid_text(grid, color, "%s", text + at);
		grid_end_line(grid);
	}
}

void grid_name(struct grid *grid, enum color color, int width, const char *text)
{
	grid_text(grid, color, "%-*.*s", width, width, text);
}

void grid_value(struct grid *grid, enum color color, int width, const char *text)
{
	grid_text(grid, color, " %*s", width - 1, text);
}

void grid_number(struct grid *grid, int width, uint64_t number)
{
	grid_text(grid, COLOR_NONE, " %*" PRIu64, width - 1, number);
}

static int decimals_for_three_digits(double number)
{
	if (number == 0 || number >= 99.95)
		return 0;
	return number >= 9.995 ? 1 : 2;
}

void grid_rate(struct grid *grid, int width, double rate, const char *unit, bool is_alarming)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	size_t prefix = 0;
	char text[48] = "?";

	for (; rate >= 999.5 && prefix < ARRAY_SIZE(prefixes) - 1; prefix++)
		rate /= 1000;
	if (rate > 0 && rate < 0.01)
		rate = 0.01;
	if (rate >= 0)
		snprintf(text, sizeof(text), "%.*f%s%s%s%s", decimals_for_three_digits(rate), rate,
			 *unit ? " " : "", prefixes[prefix], unit, is_alarming ? "!" : "");
	grid_value(grid, is_alarming ? COLOR_FAILURE : COLOR_NONE, width, text);
}

void grid_duration(struct grid *grid, int width, uint64_t microseconds)
{
	bool is_seconds = microseconds >= 999500;
	double number = (double)microseconds / (is_seconds ? 1e6 : 1e3);
	char text[48];

	if (microseconds < 1000)
		snprintf(text, sizeof(text), "%" PRIu64 "us", microseconds);
	else
		snprintf(text, sizeof(text), "%.*f%s", decimals_for_three_digits(number), number,
			 is_seconds ? "s" : "ms");
	grid_value(grid, COLOR_NONE, width, text);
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

void grid_sparkline(struct grid *grid, enum color color, const double *values, size_t count)
{
	bool is_utf8 = takes_utf8();
	double largest = 0;

	for (size_t i = 0; i < count; i++)
		largest = MAX(largest, values[i]);
	print_color(color);
	for (size_t i = 0; i < count && grid_columns_left(grid); i++, grid->x++) {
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
