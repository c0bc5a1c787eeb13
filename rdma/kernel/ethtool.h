/* SPDX-License-Identifier: GPL-2.0-only */
/* What an interface's driver tells ethtool, and anyone. Errors are negative errnos. */
#ifndef KERNEL_ETHTOOL_H
#define KERNEL_ETHTOOL_H

#include "base/util.h"

/* In megabits a second; 0 if the driver does not say. */
int ethtool_speeds(const char *netdev, uint32_t *speed, uint32_t *best_speed);

/* Whether global pause frames are heeded, and sent. */
int ethtool_pause(const char *netdev, bool *receives, bool *sends);

/* On mlx5 this costs about 45 firmware commands. -EOPNOTSUPP if the driver has no statistics. */
int ethtool_each_statistic(const char *netdev,
			   void (*visit)(const char *name, uint64_t value, void *context),
			   void *context);

/*
 * Why it has no carrier, as part of a sentence; NULL if the driver does not say. @is_fault
 * is set unless a port with nothing at its other end would have that reason too.
 */
const char *ethtool_down_reason(const char *netdev, bool *is_fault);

#endif
