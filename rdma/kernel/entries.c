// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/entries.h"
#include "kernel/nldev.h"
#include "kernel/schema.h"

/* An unpatched kernel answers for ever with empty replies if one entry fits in none. */
#define MAX_EMPTY_REPLIES 16

struct gathering {
	struct entries *entries;
	unsigned int table;
	unsigned int empty_replies;
	size_t last; /* where the latest entry lies */
};

void entries_add(struct entries *entries, const void *run, size_t length)
{
	size_t end = entries->length + NLA_ALIGN(length);

	if (!length)
		return;
	if (end > entries->capacity) {
		entries->capacity = 2 * end;
		entries->run = resize_array(entries->run, entries->capacity, 1);
	}
	memset(mempcpy(entries->run + entries->length, run, length), 0, NLA_ALIGN(length) - length);
	entries->length = end;
}

static int gather(const struct nlmsghdr *message, void *context)
{
	struct gathering *gathering = context;
	struct entries *entries = gathering->entries;
	const struct nlattr *table;
	struct attrs attrs;
	int err = nldev_parse(&attrs, message);

	if (err)
		return err;
	table = attrs_get(&attrs, gathering->table);
	if (!table || !attr_length(table))
		return ++gathering->empty_replies > MAX_EMPTY_REPLIES ? NETLINK_ABANDON : 0;
	gathering->empty_replies = 0;

	if (entries->length) {
		*append(entries->boundaries, entries->boundary_count) =
			(struct boundary){ gathering->last, entries->length };
	}
	attr_for_each_nested(entry, table)
		gathering->last = entries->length +
				  ((const char *)entry - (const char *)attr_data(table));
	entries_add(entries, attr_data(table), attr_length(table));
	return 0;
}

int entries_dump(struct entries *entries, struct nlmsghdr *request, unsigned int table)
{
	struct gathering gathering = { .entries = entries, .table = table };
	int err;

	*entries = (struct entries){ 0 };
	err = nldev_dump(request, gather, &gathering);
	return err == NETLINK_ABANDON ? -EMSGSIZE : err;
}

void entries_free(struct entries *entries)
{
	free(entries->run);
	free(entries->boundaries);
}

uint32_t entry_port(const struct nlattr *entry)
{
	const struct nlattr *port = attr_find_nested(entry, ATTR(PORT_INDEX));

	return port ? attr_uint(port) : 0;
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

bool summary_entry_maximum(const struct nlattr *entry, const char **name, uint64_t *count)
{
	return named_number(entry, ATTR(RES_SUMMARY_ENTRY_NAME), name, ATTR(RES_SUMMARY_ENTRY_MAX),
			    count) &&
	       *count;
}

bool counter_entry(const struct nlattr *entry, const char **name, uint64_t *value)
{
	return named_number(entry, ATTR(STAT_HWCOUNTER_ENTRY_NAME), name,
			    ATTR(STAT_HWCOUNTER_ENTRY_VALUE), value);
}

bool counter_entry_is_part(const struct attrs *entry)
{
	const struct nlattr *values = attrs_get(entry, ATTR(STAT_HWCOUNTERS));

	return values && !attr_length(values);
}
