/* SPDX-License-Identifier: GPL-2.0-only */
/* Durations and sizes, as users type them: a number, with or without a fraction, and a unit. */
#ifndef CLI_QUANTITY_H
#define CLI_QUANTITY_H

#include "cli/args.h"

/* From a millisecond to a billion seconds; seconds unless it has units. False if it is none. */
bool duration_scan(const char *word, uint64_t *ns);

/* These two report what is wrong, and return -1. */
int args_seconds(struct args *args, const char *what, uint64_t *ns);

/* k, M, G and T count in thousands; KiB and its kin in 1,024s. */
int args_bytes(struct args *args, const char *what, uint64_t min, uint64_t *bytes);

#endif
