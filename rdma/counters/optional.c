// SPDX-License-Identifier: GPL-2.0-only
#include "base/memory.h"
#include "counters/optional.h"
#include "kernel/schema.h"

int optional_load(const struct target *target, struct optional_counters *all)
{
	const struct nlattr *table;
	struct attrs attrs;
	int err = nldev_get(target_request(target, RDMA_NLDEV_CMD_STAT_GET_STATUS), &attrs);

	*all = (struct optional_counters){ 0 };
	table = attrs_get(&attrs, ATTR(STAT_HWCOUNTERS));
	if (err || !table)
		return err;

	attr_for_each_nested(entry, table) {
		struct optional_counter *counter;
		const char *name;

		if (attrs_parse_nest(&attrs, &nldev_schema, entry))
			continue;
		name = attrs_string(&attrs, ATTR(STAT_HWCOUNTER_ENTRY_NAME));
		if (!name || !attrs_get(&attrs, ATTR(STAT_HWCOUNTER_DYNAMIC)))
			continue;

		counter = append(all->counter, all->count);
		*counter = (struct optional_counter){
			.index = attrs_uint(&attrs, ATTR(STAT_HWCOUNTER_INDEX)),
			.enabled = attrs_uint(&attrs, ATTR(STAT_HWCOUNTER_DYNAMIC)),
		};
		strncat(counter->name, name, sizeof(counter->name) - 1);
	}
	return 0;
}

struct optional_counter *optional_find(const struct optional_counters *all, const char *name,
				       size_t length)
{
	for (size_t i = 0; i < all->count; i++)
		if (!strncmp(all->counter[i].name, name, length) && !all->counter[i].name[length])
			return &all->counter[i];
	return NULL;
}

struct word_list optional_names(const struct optional_counters *all)
{
	struct word_list names = { 0 };

	for (size_t i = 0; i < all->count; i++)
		word_list_add(&names, all->counter[i].name);
	return names;
}
