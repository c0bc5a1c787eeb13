/* SPDX-License-Identifier: GPL-2.0-only */
/* A port's error counters, as they start and stop rising. */
#ifndef COLLECT_COUNTERS_COUNTERS_H
#define COLLECT_COUNTERS_COUNTERS_H

#include "collect/collector.h"

extern const struct collector_type counters_collector;

#endif
