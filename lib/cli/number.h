/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers, and sets of them, as users type them. @what names one in an error message. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include "base/number.h"

/* A whole word, decimal or 0x. */
int number_parse(const char *text, const char *what, uint64_t min, uint64_t max, uint64_t *number);
/* Numbers and inclusive ranges, joined by commas: 1,18-20. */
int number_set_parse(struct number_set *set, const char *text, const char *what, uint64_t max);

#endif
