/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages on standard error: always one line, whatever the words in them hold. */
#ifndef PRINT_DIAG_H
#define PRINT_DIAG_H

#include "base/util.h"

void notice(const char *format, ...) __printf(1, 2);

/* For a screen, which is drawn over it. "" if there has been none. */
const char *last_warning(void);

/*
 * Throughout the program -1 means "failed, and the user has been told". Only
 * functions that say so return a negative errno, and those print nothing.
 */
#define fail(...) (notice(__VA_ARGS__), -1)

/* For the errno of a failed write_all(). */
const char *write_error_text(int err);

#endif
