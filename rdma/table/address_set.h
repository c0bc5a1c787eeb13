/* SPDX-License-Identifier: GPL-2.0-only */
/* The addresses that a filter names. */
#ifndef TABLE_ADDRESS_SET_H
#define TABLE_ADDRESS_SET_H

#include "base/util.h"
#include "mad/record.h"

struct address_set {
	struct prefix *prefixes;
	size_t count;
};

/* Adds IP addresses, GIDs and prefixes of them, joined by commas; with @takes_lids, LIDs too. */
int address_set_parse(struct address_set *set, const char *list, const char *what, bool takes_lids);

/* By its LID or its GID. ::ffff:10.0.0.1 is 10.0.0.1, on either side. */
bool address_set_has(const struct address_set *set, const struct mad_address *address);
void address_set_free(struct address_set *set);

#endif
