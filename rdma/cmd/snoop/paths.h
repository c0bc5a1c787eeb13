/* SPDX-License-Identifier: GPL-2.0-only */
/* The files that a capture names. */
#ifndef SNOOP_PATHS_H
#define SNOOP_PATHS_H

#include "cmd/snoop/query.h"

/* Finds the inputs, refuses an output that would do harm, and sets writes_to_stdout. */
int paths_check(struct query *query);

#endif
