/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef STATISTIC_RATE_TABLE_H
#define STATISTIC_RATE_TABLE_H

#include "counters/sampler.h"

/* Draws the latest sample over the whole terminal. Call it once for each. */
void rate_table_draw(const struct sampler *sampler, uint64_t interval_ns, const char *note);

/* A sentence for a sample that found nothing of what was asked for, or else NULL. */
const char *rate_table_why_empty(const struct sampler *sampler);

#endif
