/* SPDX-License-Identifier: GPL-2.0-only */
/* rdma monitor errors: everything that goes wrong, and nothing else. */
#ifndef CMD_MONITOR_ERRORS_H
#define CMD_MONITOR_ERRORS_H

#include "cli/args.h"

/* @args are its filters. */
int monitor_errors(struct args *args);

#endif
