/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The objects of a dump, kept as the kernel sent them. A dump is read to its
 * end before anything is printed: that allows one dump for all of a device's
 * ports, and a slow reader cannot stretch it over more changes.
 */
#ifndef KERNEL_ENTRIES_H
#define KERNEL_ENTRIES_H

#include "netlink/attrs.h"

/* A run of nested attributes, one for each object. */
struct entries {
	char *run;
	size_t length;
	size_t capacity;
	/* Where the entries lie between which one reply ended and the next began. */
	struct boundary {
		size_t before, after;
	} * boundaries;
	size_t boundary_count;
};

/*
 * Gathers what the replies hold under @table. Returns 0 or a negative errno,
 * and keeps what had arrived in either case.
 */
int entries_dump(struct entries *entries, struct nlmsghdr *request, unsigned int table);

void entries_add(struct entries *entries, const void *run, size_t length);
void entries_free(struct entries *entries);

/* 0 for an object that has no port. */
uint32_t entry_port(const struct nlattr *entry);

/* One of a summary's counts, and one hardware counter. False if it lacks a part. */
bool summary_entry(const struct nlattr *entry, const char **name, uint64_t *count);
bool summary_entry_maximum(const struct nlattr *entry, const char **name, uint64_t *count);
bool counter_entry(const struct nlattr *entry, const char **name, uint64_t *value);

/* Whether a QP counter's entry lacks the values, because more entries for it follow. */
bool counter_entry_is_part(const struct attrs *entry);

#endif
