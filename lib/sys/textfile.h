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

#endif
