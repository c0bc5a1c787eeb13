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

static bool named_number(const struct nlattr *entry, unsigned int name_type, const char **name,
			 unsigned int number_type, uint64_t *number)
{
	struct attrs attrs;

	if (attrs_parse_nest(&attrs, &nldev_schema, entry))
		return false;
	*name = attrs_string(&attrs, name_type);
	*number = attrs_uint(&attrs, number_type);
	return *name && attrs_get(&attrs, number_type);
}

bool summary_entry(const struct nlattr *entry, const char **name, uint64_t *count)
{
	return named_number(entry, ATTR(RES_SUMMARY_ENTRY_NAME), name, ATTR(RES_SUMMARY_ENTRY_CURR),
			    count);
}

bool counter_entry(const struct nlattr *entry, const char **name, uint64_t *value)
{
	return named_number(entry, ATTR(STAT_HWCOUNTER_ENTRY_NAME), name,
			    ATTR(STAT_HWCOUNTER_ENTRY_VALUE), value);
}
