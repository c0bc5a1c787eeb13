/* SPDX-License-Identifier: GPL-2.0-only */
/* The loop of every snoop command: from the listening line to the count. */
#ifndef SNOOP_RUN_H
#define SNOOP_RUN_H

#include "cmd/snoop/source.h"
#include "sys/loop.h"

struct run {
	struct loop loop;
	struct source *source;
	uint64_t limit; /* of what is kept; 0 for none */
	uint64_t kept;
	/* Called after each read, with its result. Returns that, or -1. */
	int (*after_read)(struct run *run, int result);
	uint64_t wake_ns; /* when to read though nothing waits; 0 for never */
	bool never_waits; /* its input is a regular file */
	bool is_draining;
	bool is_complete;
	bool has_failed;
};

/* For a live source: takes precedence, says that it is listening, and starts the clock. */
void run_announce(struct run *run, const struct scope *scope, uint64_t duration_ns);
void run_until_done(struct run *run);

/* For the source's handler: after it has kept something, and for what it returns. */
void run_count_one(struct run *run);
bool run_wants_more(const struct run *run);

/* The closing line. @fate is "shown" or "written". */
void run_report(const struct run *run, const char *fate);

#endif
