/* SPDX-License-Identifier: GPL-2.0-only */
/* Files of commands, one to a line. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/args.h"

#define BATCH_MAX_LINE 65536
#define BATCH_MAX_WORDS 512

/*
 * Runs each command of @path, "-" being standard input. A failed command ends
 * the run unless @force is set; a line that cannot be read always does.
 */
int batch_run(const char *path, bool force, int (*run)(struct args *args), void *context);

#endif
