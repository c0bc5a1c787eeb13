/* SPDX-License-Identifier: GPL-2.0-only */
/* Which counters the user has asked for. All zero, it is traffic and errors. */
#ifndef COUNTERS_SELECTION_H
#define COUNTERS_SELECTION_H

#include "cli/args.h"
#include "counters/counter_set.h"

#define CHOICE_MAX_NAMES 256

struct choice {
	char (*names)[COUNTER_NAME_SIZE];
	size_t name_count;
	bool is_everything; /* unless there are names */
};

/* Reads the word after "counters". */
int choice_parse(struct choice *choice, struct args *args);

/* Refuses a name that none of the series has. */
int choice_check(const struct choice *choice, struct series *const *series, size_t count);

/* Whether it must be read, for itself or for a sum. */
bool choice_needs(const struct choice *choice, const struct counter *counter);

/*
 * Visits what the user asked to see: the named counters, with NULL for one that
 * this series lacks; or else traffic and errors, and then perhaps all the others.
 */
void choice_for_each(const struct choice *choice, struct series *series,
		     void (*visit)(const char *name, struct counter *counter, void *context),
		     void *context);

#endif
