/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PRINT_TIMESTAMP_H
#define PRINT_TIMESTAMP_H

#include <time.h>

#include "base/util.h"

/* The member "time", to the microsecond: local in text, seconds since 1970 in JSON. */
void print_timestamp(uint64_t ns);

/* The same with the date in text, as 2026-01-31T23:59:59.000000. */
void print_dated_timestamp(uint64_t ns);

#define TIME_TEXT_SIZE sizeof("2554-07-21T23:59:59")

/* Local time, for a message or a screen. @format is strftime()'s. Returns @text. */
#define time_text(text, format, ns) \
	(strftime(text, TIME_TEXT_SIZE, format, local_time(ns, &(struct tm){ 0 })), (text))
const struct tm *local_time(uint64_t ns, struct tm *local);

#endif
