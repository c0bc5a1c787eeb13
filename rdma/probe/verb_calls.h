/* SPDX-License-Identifier: GPL-2.0-only */
/* The probes on the control verbs of every process. Their samples are struct verb_call. */
#ifndef PROBE_VERB_CALLS_H
#define PROBE_VERB_CALLS_H

#include "probe/bpf/verbs.h"
#include "probe/probes.h"

/* As probes_open(). A monitor gets the news of QPs too, and tables that are small enough to stay. */
struct probes *verb_calls_open(const struct verbs_control *control, bool is_for_monitor,
			       char reason[PROBE_REASON_SIZE]);

#endif
