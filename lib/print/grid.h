/* SPDX-License-Identifier: GPL-2.0-only */
/* Tables in columns, printed as lines or redrawn on a terminal. */
#ifndef PRINT_GRID_H
#define PRINT_GRID_H

#include "print/print.h"

/* What lies beyond its width or height is cut. */
struct grid {
	size_t width, height;
	size_t x, y;
	bool is_screen;
};

/* Plain lines, of which none is cut. */
#define GRID_IN_LINES ((struct grid){ .width = SIZE_MAX, .height = SIZE_MAX })

bool screen_is_usable(void);

/* Redraws the terminal from its top. The last row stays empty, for the cursor and then the prompt. */
struct grid grid_on_screen(void);
void grid_end(const struct grid *grid);
void grid_end_line(struct grid *grid);

/* Bytes other than printable ASCII show as '?', since their width is not known. */
void grid_text(struct grid *grid, enum color color, const char *format, ...) __printf(3, 4);

/* Whole lines, as many as it takes. */
void grid_paragraph(struct grid *grid, enum color color, const char *text);

/* Cells of a fixed width. A name is cut to it; a value has a space before it, and is never cut. */
void grid_name(struct grid *grid, enum color color, int width, const char *text);
void grid_value(struct grid *grid, enum color color, int width, const char *text);
void grid_number(struct grid *grid, int width, uint64_t number);

/* Three digits and a prefix or unit. A negative rate is unknown, and an alarming one has a '!'. */
void grid_rate(struct grid *grid, int width, double rate, const char *unit, bool is_alarming);
void grid_duration(struct grid *grid, int width, uint64_t microseconds);

size_t grid_columns_left(const struct grid *grid);

/* A bar for each value, up to the largest of them. A negative one is unknown. */
void grid_sparkline(struct grid *grid, enum color color, const double *values, size_t count);

#endif
