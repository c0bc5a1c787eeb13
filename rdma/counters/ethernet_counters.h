/* SPDX-License-Identifier: GPL-2.0-only */
/* The Ethernet side of a RoCE port: pauses, discards, physical errors and PCIe stalls. */
#ifndef COUNTERS_ETHERNET_COUNTERS_H
#define COUNTERS_ETHERNET_COUNTERS_H

#include "counters/selection.h"

void ethernet_counters_sample(struct counter_set *set, const struct device *device,
			      const struct selection *selection, struct read_errors *read_errors);

#endif
