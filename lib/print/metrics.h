/* SPDX-License-Identifier: GPL-2.0-only */
/* Prometheus' text format or, with -j, a row for each sample. */
#ifndef PRINT_METRICS_H
#define PRINT_METRICS_H

#include "base/util.h"

/* A family's samples must come together. One that gets none is left out. */
void metric_family(const char *name, const char *type, const char *help);

/* A sample is a beginning, its labels and its value. */
void metric_begin(void);
void metric_label(const char *name, const char *text);
void metric_label_uint(const char *name, uint64_t number);
void metric_value(uint64_t value);

#endif
