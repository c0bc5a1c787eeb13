/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PROBE_LOAD_FAILURE_H
#define PROBE_LOAD_FAILURE_H

#include "probe/probes.h"

/* Finds out why the programs did not load: libbpf's errno seldom says. */
void load_failure_explain(int err, char reason[PROBE_REASON_SIZE]);

#endif
