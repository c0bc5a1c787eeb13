/* SPDX-License-Identifier: GPL-2.0-only */
/* The sentence that says why something has failed. */
#ifndef COLLECT_CAUSE_H
#define COLLECT_CAUSE_H

#include "base/util.h"

struct cause {
	const char *format; /* the same for the same fault, whatever its numbers */
	char text[512];
};

/* Returns the text. */
const char *cause_format(struct cause *cause, const char *format, ...) __printf(2, 3);

/* For a function that has a @cause to fill in, and returns its text. */
#define CAUSE(...) cause_format(cause, __VA_ARGS__)

#endif
