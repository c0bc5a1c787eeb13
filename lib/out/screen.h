/* SPDX-License-Identifier: GPL-2.0-only */
/* Redrawing a terminal in place. Whatever does not fit the window is cut. */
#ifndef OUT_SCREEN_H
#define OUT_SCREEN_H

#include "out/print.h"

struct screen_size {
	size_t columns, rows;
};

bool screen_is_usable(void);

/* Starts a frame. The last row stays empty, for the cursor and then the prompt. */
struct screen_size screen_begin(void);
void screen_end(void);
void screen_end_line(void);

/* Bytes other than printable ASCII show as '?', since their width is not known. */
void screen_text(enum color color, const char *format, ...) __printf(2, 3);
size_t screen_columns_left(void);

/* A bar for each value, up to the largest of them. A negative one is unknown. */
void screen_sparkline(enum color color, const double *values, size_t count);

#endif
