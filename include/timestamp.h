/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TIMESTAMP_H
#define TIMESTAMP_H

#include "util.h"

/* The member "time", to the microsecond: local in text, seconds since 1970 in JSON. */
void print_timestamp(uint64_t ns);

#endif
