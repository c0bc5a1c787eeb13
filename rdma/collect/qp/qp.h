/* SPDX-License-Identifier: GPL-2.0-only */
/* QPs that fail. The kernel tells only their owners, so they have to be looked for. */
#ifndef COLLECT_QP_QP_H
#define COLLECT_QP_QP_H

#include "collect/collector.h"

extern const struct collector_type qp_collector;

#endif
