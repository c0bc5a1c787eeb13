/* SPDX-License-Identifier: GPL-2.0-only */
/* QPs that fail or stall. The kernel tells only their owners, so they have to be looked for. */
#ifndef COLLECT_QP_QP_H
#define COLLECT_QP_QP_H

#include "collect/collector.h"

/* Asked for by name, it polls many QPs a second even while no counter rises. */
extern const struct collector_type qp_collector;

#endif
