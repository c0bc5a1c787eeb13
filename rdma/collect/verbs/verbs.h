/* SPDX-License-Identifier: GPL-2.0-only */
/* The control verbs of every process, each with its cause if it has failed. */
#ifndef COLLECT_VERBS_VERBS_H
#define COLLECT_VERBS_VERBS_H

#include "collect/collector.h"

/* Without any, it runs as for a monitor. */
struct verbs_options {
	uint64_t pid; /* of a process or a thread; 0 for any */
	bool only_errors;
	bool is_for_monitor;
};

extern const struct collector_type verbs_collector;

#endif
