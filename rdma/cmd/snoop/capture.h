/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_CAPTURE_H
#define SNOOP_CAPTURE_H

#include "cmd/snoop/query.h"

/* Takes a collector's events to the screen, a file and the tallies, until it is time to stop. */
int capture_run(const struct query *query, const struct collector_type *collector, void *options);

#endif
