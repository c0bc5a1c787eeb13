/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters of a port that are files in sysfs. */
#ifndef COUNTERS_SYSFS_COUNTERS_H
#define COUNTERS_SYSFS_COUNTERS_H

#include "counters/selection.h"

/* Lists them the first time, and takes a value for each that is selected. */
void sysfs_counters_sample(struct counter_set *set, const struct device *device,
			   const struct selection *selection, struct read_errors *read_errors);

#endif
