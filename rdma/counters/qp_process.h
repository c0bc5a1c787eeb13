/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COUNTERS_QP_PROCESS_H
#define COUNTERS_QP_PROCESS_H

#include "counters/counter_set.h"
#include "kernel/each_object.h"

/* Sets the pid and name of a QP counter's set, from its entry in a dump. */
int qp_counter_find_process(struct counter_set *set, const struct device *device,
			    const struct attrs *counter, const struct counter_qps *qps);

#endif
