/* SPDX-License-Identifier: GPL-2.0-only */
/* Listing the objects of one kind, from a table of their fields. */
#ifndef TABLE_LISTING_H
#define TABLE_LISTING_H

#include "kernel/entries.h"
#include "kernel/objects.h"
#include "scope/scope.h"
#include "table/filter.h"

struct listing;

/* A row's object, for its getters, is its struct counter_qps. */
struct listing_kind {
	const struct object_kind *objects;
	const struct field *fields;
	bool soft_row_end;
	const char *if_unknown; /* what it means if the kernel does not know the request */
	/* If not listing_run(): for rows that are not the kernel's, or need more than it sends. */
	int (*list)(struct listing *listing);
};

struct listing {
	const struct listing_kind *kind;
	struct scope scope;
	struct filters filters;
	bool raw;
	void *context; /* for the rows */
	/* Adds the objects that the kernel has and does not list. Returns 0 or a negative errno. */
	int (*add_hidden)(const struct listing *listing, const struct device *device,
			  struct entries *entries);
};

/* Reads KEY VALUE filters, `link` or `dev` among them, and lists what matches. */
int listing_show(const struct listing_kind *kind, struct args *args);

/* The same where the command has read the link already. */
int listing_show_in(const struct listing_kind *kind, const struct scope *scope, struct args *args);

int listing_run(struct listing *listing);

/* A line for the usage text. */
void listing_print_filters(const char *name, const struct listing_kind *kind);

#endif
