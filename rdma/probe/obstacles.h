/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PROBE_OBSTACLES_H
#define PROBE_OBSTACLES_H

#include "probe/probes.h"

/* Finds out why the programs did not load: libbpf's errno seldom says. */
void obstacles_explain(int err, char reason[PROBE_REASON_SIZE]);

#endif
