/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TABLE_HEAD_H
#define TABLE_HEAD_H

#include "kernel/device.h"

/* How rows begin: "IDX: DEV: ", "dev DEV ", and "link DEV/PORT " or "link DEV/- ". */
void print_index_head(const struct device *device);
void print_dev_head(const struct device *device);
void print_link_head(const struct device *device, uint32_t port);
void print_link_head_unindexed(const struct device *device, uint32_t port);

#endif
