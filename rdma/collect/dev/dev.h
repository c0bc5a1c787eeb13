/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Devices coming, going and changing names. The kernel announces the first two since
 * Linux 6.12, and renames since 6.13, but only in the device's own network namespace,
 * and never a move to another. The rest is found out.
 */
#ifndef COLLECT_DEV_DEV_H
#define COLLECT_DEV_DEV_H

#include "collect/collector.h"

extern const struct collector_type dev_collector;

#endif
