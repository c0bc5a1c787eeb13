/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_CAPTURE_H
#define SNOOP_CAPTURE_H

#include "cmd/snoop/source.h"

/* Takes records from @source to the screen, a file and the summary, until it is time to stop. */
int capture_run(source_opener *open_source, const struct query *query);

#endif
