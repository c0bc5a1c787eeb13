/* SPDX-License-Identifier: GPL-2.0-only */
/* Which counters the user has asked for. All zero, it is traffic and errors. */
#ifndef COUNTERS_SELECTION_H
#define COUNTERS_SELECTION_H

#include "counters/counter_set.h"

#define SELECTION_MAX_NAMES 256

struct selection {
	char (*names)[COUNTER_NAME_SIZE];
	size_t name_count;
	bool is_everything; /* unless there are names */
};

void selection_add(struct selection *selection, const char *name);

/* Refuses a name that none of the sets has. */
int selection_check(const struct selection *selection, struct counter_set *const *sets,
		    size_t count);

/* Whether it must be read, for itself or for a sum. */
bool selection_needs(const struct selection *selection, const struct counter *counter);

/*
 * Visits what the user asked to see: the named counters, with NULL for one that
 * this set lacks; or else traffic and errors, and then perhaps all the others.
 */
void selection_for_each(const struct selection *selection, struct counter_set *set,
			void (*visit)(const char *name, struct counter *counter, void *context),
			void *context);

#endif
