// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "base/memory.h"
#include "base/names.h"
#include "counters/selection.h"
#include "print/diag.h"

static bool is_named(const struct selection *selection, const char *name)
{
	for (size_t i = 0; i < selection->name_count; i++)
		if (!strcmp(selection->names[i], name))
			return true;
	return false;
}

void selection_add(struct selection *selection, const char *name)
{
	if (!is_named(selection, name))
		snprintf(*append(selection->names, selection->name_count), COUNTER_NAME_SIZE, "%s",
			 name);
}

bool selection_needs(const struct selection *selection, const struct counter *counter)
{
	bool by_default = !selection->name_count;

	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		if (counter_gives(counter->name, kind) &&
		    (by_default || is_named(selection, traffic_names[kind])))
			return true;
	if (counter->is_error && (by_default || is_named(selection, "errors")))
		return true;
	return by_default ? selection->is_everything || counter->congestion :
			    is_named(selection, counter->name);
}

int selection_check(const struct selection *selection, struct counter_set *const *sets,
		    size_t count)
{
	struct word_list valid = { 0 };

	for (size_t name = 0; name < selection->name_count && count; name++) {
		const struct counter_set *first = sets[0];
		bool exists = false;

		for (size_t i = 0; i < count; i++)
			exists |= counter_set_find_any(sets[i], selection->names[name]) ||
				  sets[i]->driver_retry.err || sets[i]->sysfs_error ||
				  sets[i]->ethernet_retry.err;
		if (exists)
			continue;
		for (size_t i = 0; i < TRAFFIC_KINDS; i++)
			word_list_add(&valid, first->traffic[i].name);
		word_list_add(&valid, first->errors.name);
		for (size_t i = 0; i < first->count; i++)
			word_list_add(&valid, first->counters[i].name);
		return fail("Unknown counter '%s'. Valid here: %s.", selection->names[name],
			    valid.text);
	}
	return 0;
}

void selection_for_each(const struct selection *selection, struct counter_set *set,
			void (*visit)(const char *name, struct counter *counter, void *context),
			void *context)
{
	for (size_t i = 0; i < selection->name_count; i++)
		visit(selection->names[i], counter_set_find_any(set, selection->names[i]), context);
	if (selection->name_count)
		return;

	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		visit(set->traffic[i].name, &set->traffic[i], context);
	visit(set->errors.name, &set->errors, context);
	for (size_t i = 0; selection->is_everything && i < set->count; i++) {
		struct counter *counter = &set->counters[i];

		if (counter_set_find_any(set, counter->name) == counter && !counter->is_level)
			visit(counter->name, counter, context);
	}
}
