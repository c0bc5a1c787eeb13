/* SPDX-License-Identifier: GPL-2.0-only */
/* A point in time, as users type it. */
#ifndef CLI_MOMENT_H
#define CLI_MOMENT_H

#include "base/util.h"

struct moment {
	const char *what;
	bool is_end; /* a day, a minute or a second then stands for its last instant */
	uint64_t
		after_ns; /* a time of day is the first after this or, for 0, the last that has passed */
};

/*
 * Takes a date, a time of day or both, local unless a zone follows; seconds since
 * 1970; or, with a unit, how long ago.
 */
int moment_parse(const char *word, const struct moment *moment, uint64_t *ns);

#endif
