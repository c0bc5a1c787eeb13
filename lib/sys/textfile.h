/* SPDX-License-Identifier: GPL-2.0-only */
/* The small files of /proc and /sys. */
#ifndef SYS_TEXTFILE_H
#define SYS_TEXTFILE_H

#include "base/util.h"

/*
 * Reads as much as fits in @size, less a final newline. Returns 0, or a
 * negative errno and "".
 */
int textfile_read(char *text, size_t size, const char *path_format, ...) __printf(3, 4);

/* The same for a file that holds one number, decimal or 0x. It is 0 after a failure. */
int textfile_number(uint64_t *number, const char *path_format, ...) __printf(2, 3);

bool path_exists(const char *path_format, ...) __printf(1, 2);
/* Whether any file fits a pattern, as for a shell. */
bool path_matches(const char *pattern_format, ...) __printf(1, 2);

/* The last part of where a link leads, or "". Returns @name. */
const char *path_target(char *name, size_t size, const char *path_format, ...) __printf(3, 4);

#endif
