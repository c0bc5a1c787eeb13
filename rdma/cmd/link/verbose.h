/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef LINK_VERBOSE_H
#define LINK_VERBOSE_H

#include "kernel/device.h"

/* Adds to a link's row what -v shows. */
void link_facts_print(const struct device *device, uint32_t port);

#endif
