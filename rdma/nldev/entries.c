// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "diag.h"
#include "nldev/entries.h"

struct gathering {
	struct entries *entries;
	unsigned int table;
};

static int gather(const struct nlmsghdr *message, void *context)
{
	const struct gathering *gathering = context;
	struct entries *entries = gathering->entries;
	const struct nlattr *table;
	struct attrs attrs;
	size_t end;
	int err;

	err = nldev_parse(&attrs, message);
	table = attrs_get(&attrs, gathering->table);
	if (err || !table || !attr_length(table))
		return err;

	end = entries->length + NLA_ALIGN(attr_length(table));
	if (end > entries->capacity) {
		entries->capacity = 2 * end;
		entries->run = resize_array(entries->run, entries->capacity, 1);
	}
	memcpy(entries->run + entries->length, attr_data(table), attr_length(table));
	entries->length = end;
	return 0;
}

int entries_dump(struct entries *entries, struct nlmsghdr *request, unsigned int table)
{
	struct gathering gathering = { entries, table };

	*entries = (struct entries){ 0 };
	return nldev_dump(request, gather, &gathering);
}

void entries_free(struct entries *entries)
{
	free(entries->run);
}

uint32_t entry_port(const struct nlattr *entry)
{
	attr_for_each_nested(attr, entry)
		if (attr_type(attr) == ATTR(PORT_INDEX))
			return attr_uint(attr);
	return 0;
}
