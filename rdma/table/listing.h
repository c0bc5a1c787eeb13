/* SPDX-License-Identifier: GPL-2.0-only */
/* Listing the objects of one kind, from a table of their fields. */
#ifndef TABLE_LISTING_H
#define TABLE_LISTING_H

#include "table/filter.h"
#include "table/scope.h"

struct listing;

/* A row's context, for its getters, is its struct device, or a counter's struct counter_qps. */
struct kind {
	const char *plural; /* for messages */
	const struct field *fields;
	unsigned int command;
	unsigned int raw_command; /* for -r, if the kind has one */
	unsigned int statistic;	  /* the object of a STAT_GET */
	unsigned int table;	  /* the attribute that holds a dump's entries */
	unsigned int id;	  /* the attribute by which the kernel finds one object */
	unsigned int number;	  /* without that, one that tells them apart */
	uint32_t first_unique_id;
	const char *counted_as;	 /* in the summary */
	unsigned int inner_nest; /* one whose attributes count as the entry's own */
	bool per_port;
	bool comes_in_parts; /* see struct counter_qps */
	bool soft_row_end;
	const char *if_unknown; /* what it means if the kernel does not know @command */
	int (*list)(const struct listing *listing); /* for rows that are not the kernel's */
};

struct listing {
	const struct kind *kind;
	struct scope scope;
	struct filters filters;
	bool raw;
};

/* Reads KEY VALUE filters, `link` or `dev` among them, and lists what matches. */
int listing_show(const struct kind *kind, struct args *args);

/* The same where the command has read the link already. */
int listing_show_in(const struct kind *kind, const struct scope *scope, struct args *args);

/* A line for the usage text. */
void listing_print_filters(const char *name, const struct kind *kind);

#endif
