/* SPDX-License-Identifier: GPL-2.0-only */
/* Error counters that are rising. */
#ifndef MONITOR_RISING_H
#define MONITOR_RISING_H

#include "counters/sampler.h"

/* Call after each sample. */
void rising_follow(struct sampler *sampler);
bool rising_now(const struct sampler *sampler, uint32_t device_index);

/* Those of the port that have risen in the last few seconds, and by how much. */
void rising_print(const struct sampler *sampler, uint32_t device_index, uint32_t port);

/* What has risen so far has found its QPs, and is not the cause of a later failure. */
void rising_forget(struct sampler *sampler, uint32_t device_index);

#endif
