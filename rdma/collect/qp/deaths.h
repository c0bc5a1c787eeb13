/* SPDX-License-Identifier: GPL-2.0-only */
/* Which QPs have failed: those that were seen in ERR, and those that counters and teardown point to. */
#ifndef COLLECT_QP_DEATHS_H
#define COLLECT_QP_DEATHS_H

#include "collect/qp/watch.h"

/* Call once the verbs that came before the last listing have been read, and the counters since. */
void deaths_judge(struct watched_device *watched);

/* The device has failed or gone, and the QPs of programs with it. */
void deaths_take_device(struct watched_device *watched);

#endif
