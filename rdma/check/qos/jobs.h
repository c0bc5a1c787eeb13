/* SPDX-License-Identifier: GPL-2.0-only */
/* The running jobs whose traffic has no PFC, on a port that has it for other priorities. */
#ifndef CHECK_QOS_JOBS_H
#define CHECK_QOS_JOBS_H

#include "check/check.h"

/* What UCX uses unless it is told otherwise. */
#define UCX_CLASS 106

void qos_check_jobs(struct checked_node *node);

#endif
