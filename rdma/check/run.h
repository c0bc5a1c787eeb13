/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the ports, and running the checks on them. */
#ifndef CHECK_RUN_H
#define CHECK_RUN_H

#include "check/check.h"

/* Reads the ports afresh, and runs what may be repeated. The last round begins to count errors. */
int check_round(struct checked_node *node, bool is_last);
void check_at_end(struct checked_node *node);
void check_free(struct checked_node *node);

#endif
