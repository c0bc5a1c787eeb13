/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's own users of each device, from their tracepoints. */
#ifndef COLLECT_CLIENTS_CLIENTS_H
#define COLLECT_CLIENTS_CLIENTS_H

#include "collect/collector.h"

extern const struct collector_type clients_collector;

#endif
