/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OUT_TIMESTAMP_H
#define OUT_TIMESTAMP_H

#include "base/util.h"

/* The member "time", to the microsecond: local in text, seconds since 1970 in JSON. */
void print_timestamp(uint64_t ns);

/* The same with the date in text, as 2026-01-31T23:59:59.000000. */
void print_dated_timestamp(uint64_t ns);

#endif
