/* SPDX-License-Identifier: GPL-2.0-only */
/* KEY VALUE filters, bound once to the fields that they test. */
#ifndef TABLE_FILTER_H
#define TABLE_FILTER_H

#include "cli/args.h"
#include "cli/number.h"
#include "table/address_set.h"
#include "table/field.h"

#define FILTER_MAX_KEYS 16
#define FILTER_MAX_LIST 65536 /* bytes */

struct filter {
	const struct field *field;
	struct number_set numbers;
	bool wants_unnamed;
	struct address_set addresses;
	const char *list; /* as typed, for a type that matches against that */
};

struct filters {
	struct filter filter[FILTER_MAX_KEYS];
	size_t count;
};

/* The fields that can be filtered on, in order of precedence. Returns their number. */
size_t filter_keys(const struct field *fields, const struct field *keys[FILTER_MAX_KEYS]);

#define FILTER_ADDED FILTER_MAX_KEYS

/*
 * Reads a key and its value, and returns FILTER_ADDED or -1. If the key is one of
 * @other_keys, which take precedence, it returns its index and leaves the value.
 * As in iproute2, a key that is given twice keeps its first value.
 */
int filters_parse(struct filters *filters, const struct field *fields, const char *what,
		  const char *const *other_keys, size_t other_count, struct args *args);
void filters_free(struct filters *filters);

/* The filter on the field that lies in @attr, or NULL. */
const struct filter *filters_find(const struct filters *filters, unsigned int attr);

/* A row that lacks a field fails a filter on it, unless the type says otherwise. */
bool filters_match(const struct filters *filters, const struct row *row);

/* For a type's parse(): passes each item of a comma-separated list to @add. */
int filter_parse_list(struct filter *filter, const char *list,
		      int (*add)(struct filter *filter, const char *item, size_t length));

#endif
