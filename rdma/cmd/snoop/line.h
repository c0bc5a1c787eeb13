/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_LINE_H
#define SNOOP_LINE_H

#include "cmd/snoop/sighting.h"

/* Who asked whom for what, and how it ended: one line, or one JSON object. */
void line_print(const struct sighting *sighting);

#define DURATION_TEXT_SIZE sizeof("18446744073709.551s")

/* With a unit. The result lies in @text. */
const char *duration_text(char text[DURATION_TEXT_SIZE], uint64_t microseconds);

#endif
