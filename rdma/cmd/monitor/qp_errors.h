/* SPDX-License-Identifier: GPL-2.0-only */
/* QPs that fail. The kernel tells only their owners, so they have to be looked for. */
#ifndef MONITOR_QP_ERRORS_H
#define MONITOR_QP_ERRORS_H

#include "kernel/nldev.h"

struct qp_errors;

/* Takes note of the QPs that exist. NULL if that fails. */
struct qp_errors *qp_errors_open(struct kernel *kernel);

/* Once a second. It reads the device list anew. */
int qp_errors_poll(struct qp_errors *errors);

/* Returns -1 if anything could not be read. */
int qp_errors_close(struct qp_errors *errors);

#endif
