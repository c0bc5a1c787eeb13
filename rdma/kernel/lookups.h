/* SPDX-License-Identifier: GPL-2.0-only */
/* A long listing by way of one lookup for each ID. */
#ifndef KERNEL_LOOKUPS_H
#define KERNEL_LOOKUPS_H

#include "kernel/entries.h"
#include "kernel/objects.h"

/* Whether lookups are likely to be faster than a dump of @count objects. */
bool lookups_are_faster(const struct dump *dump, uint64_t count);

/* Gives all @count objects, as a dump would. Otherwise it returns false, with nothing to free. */
bool lookups_find_all(const struct dump *dump, uint64_t count, struct entries *entries);

#endif
