/* SPDX-License-Identifier: GPL-2.0-only */
/* A point in time, as users type it. */
#ifndef CLI_MOMENT_H
#define CLI_MOMENT_H

#include "base/util.h"

/*
 * Takes a date, a time of day or both, local unless a zone follows; seconds since
 * 1970; or, with a unit, how long ago. A time of day alone is the first after
 * @after_ns or, if that is 0, the last one that has passed.
 */
int moment_parse(const char *word, const char *what, uint64_t after_ns, uint64_t *ns);

#endif
