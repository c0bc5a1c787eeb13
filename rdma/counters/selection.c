// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "out/diag.h"
#include "counters/selection.h"

static bool is_named(const struct choice *choice, const char *name)
{
	for (size_t i = 0; i < choice->name_count; i++)
		if (!strcmp(choice->names[i], name))
			return true;
	return false;
}

int choice_parse(struct choice *choice, struct args *args)
{
	const char *list = args_value(args, "a list of counters");

	if (!list)
		return -1;
	while (*(list += strspn(list, ","))) {
		size_t length = strcspn(list, ",");
		char name[COUNTER_NAME_SIZE];

		if (length >= sizeof(name) || choice->name_count == CHOICE_MAX_NAMES)
			return fail("counters takes at most %d names of at most %d bytes.",
				    CHOICE_MAX_NAMES, COUNTER_NAME_SIZE - 1);
		snprintf(name, sizeof(name), "%.*s", (int)length, list);
		list += length;
		if (is_named(choice, name))
			continue;
		choice->names = resize_array(choice->names, choice->name_count + 1, sizeof(name));
		memcpy(choice->names[choice->name_count++], name, sizeof(name));
	}
	return choice->name_count ? 0 : fail("counters takes names, joined by commas.");
}

bool choice_needs(const struct choice *choice, const struct counter *counter)
{
	bool by_default = !choice->name_count;

	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		if (counter_gives(counter->name, kind) &&
		    (by_default || is_named(choice, traffic_kinds[kind].name)))
			return true;
	if (counter->is_error && (by_default || is_named(choice, "errors")))
		return true;
	return by_default ? choice->is_everything : is_named(choice, counter->name);
}

int choice_check(const struct choice *choice, struct series *const *series, size_t count)
{
	struct word_list valid = { 0 };

	for (size_t name = 0; name < choice->name_count && count; name++) {
		const struct series *first = series[0];
		bool exists = false;

		for (size_t i = 0; i < count; i++)
			exists |= series_find_any(series[i], choice->names[name]) ||
				  series[i]->driver_is_unreadable;
		if (exists)
			continue;
		for (size_t i = 0; i < TRAFFIC_KINDS; i++)
			word_list_add(&valid, first->traffic[i].name);
		word_list_add(&valid, first->errors.name);
		for (size_t i = 0; i < first->count; i++)
			word_list_add(&valid, first->counters[i].name);
		return fail("Unknown counter '%s'. Valid here: %s.", choice->names[name],
			    valid.text);
	}
	return 0;
}

void choice_for_each(const struct choice *choice, struct series *series,
		     void (*visit)(const char *name, struct counter *counter, void *context),
		     void *context)
{
	for (size_t i = 0; i < choice->name_count; i++)
		visit(choice->names[i], series_find_any(series, choice->names[i]), context);
	if (choice->name_count)
		return;

	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		visit(series->traffic[i].name, &series->traffic[i], context);
	visit(series->errors.name, &series->errors, context);
	for (size_t i = 0; choice->is_everything && i < series->count; i++) {
		struct counter *counter = &series->counters[i];

		if (series_find_any(series, counter->name) == counter &&
		    !counter_is_level(counter->name))
			visit(counter->name, counter, context);
	}
}
