/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PRINT_DURATION_H
#define PRINT_DURATION_H

#include "base/util.h"

#define DURATION_TEXT_SIZE sizeof("18446744073709.551s")

/* With a unit. The result lies in @text. */
const char *duration_text(char text[DURATION_TEXT_SIZE], uint64_t microseconds);

#endif
