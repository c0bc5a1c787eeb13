/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PRINT_REPLACE_FILE_H
#define PRINT_REPLACE_FILE_H

#include "base/util.h"

/*
 * Makes what @print writes to the output the content of @path, all at once. If
 * that fails it says why, returns -1, and leaves the old file and no other.
 */
int replace_file(const char *path, void (*print)(void *context), void *context);

#endif
