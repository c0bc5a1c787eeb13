/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose an object is. A lookup that fails is noted in kernel->owner_error. */
#ifndef KERNEL_OWNERS_H
#define KERNEL_OWNERS_H

#include "kernel/device.h"

/*
 * The process behind an object, or 0. The kernel names only the thread that made
 * it, and none once that has ended; the object's PD or context then tells.
 */
uint32_t object_process(const struct device *device, const struct attrs *object);

#define NO_CONTEXT UINT32_MAX
/* Its own, or that of its PD. */
uint32_t object_context(const struct device *device, const struct attrs *object);
/* For a caller that has found out in another way. It counts if the kernel names none. */
void context_offer_process(const struct device *device, uint32_t context, uint32_t pid);

/* job_of_process(), asked once for each. NULL if it is in none. */
const char *process_job(struct kernel *kernel, uint32_t pid);

/* process_of_thread(), asked once for each. */
uint32_t thread_process(struct kernel *kernel, uint32_t thread);

#endif
