/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's list of its symbols. Reading it takes about a tenth of a second. */
#ifndef SYS_KALLSYMS_H
#define SYS_KALLSYMS_H

#include "base/util.h"

/*
 * Whether there is a function of that name, in @module unless that is NULL.
 * Its @address is 0 for a reader who may not know it.
 */
bool kallsyms_find(const char *module, const char *name, uint64_t *address);

#endif
