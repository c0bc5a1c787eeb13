/* SPDX-License-Identifier: GPL-2.0-only */
/* A port's optional counters: which it has, and which are enabled. */
#ifndef COUNTERS_OPTIONAL_H
#define COUNTERS_OPTIONAL_H

#include "base/names.h"
#include "scope/scope.h"

struct optional_counters {
	struct optional_counter {
		char name[128];
		uint32_t index;
		bool enabled;
		bool wanted; /* after a change that is being planned */
	} * counter;
	size_t count;
};

/* Returns 0 or a negative errno. The array is the caller's to free. */
int optional_load(const struct target *target, struct optional_counters *all);

struct optional_counter *optional_find(const struct optional_counters *all, const char *name,
				       size_t length);
struct word_list optional_names(const struct optional_counters *all);

#endif
