// SPDX-License-Identifier: GPL-2.0-only
#include "base/comma_list.h"
#include "cli/completion.h"
#include "print/diag.h"
#include "table/filter.h"

size_t filter_keys(const struct field *fields, const struct field *keys[FILTER_MAX_KEYS])
{
	size_t count = 0;

	for (unsigned int place = 1; place <= FILTER_MAX_KEYS; place++)
		for (const struct field *field = fields; field->name; field++)
			if (field->filter == place && count < FILTER_MAX_KEYS)
				keys[count++] = field;
	return count;
}

static void filter_free(struct filter *filter)
{
	number_set_free(&filter->numbers);
	address_set_free(&filter->addresses);
}

static int filters_add(struct filters *filters, const struct field *field, const char *text)
{
	struct filter filter = { .field = field };
	bool repeated = false;
	int result;

	if (strlen(text) > FILTER_MAX_LIST)
		return fail("The list for %s is longer than %d bytes.", field->name,
			    FILTER_MAX_LIST);
	result = field->type->parse(&filter, text);
	for (size_t i = 0; i < filters->count; i++)
		repeated |= filters->filter[i].field == field;
	if (result || repeated)
		filter_free(&filter);
	else
		filters->filter[filters->count++] = filter;
	return result;
}

int filters_parse(struct filters *filters, const struct field *fields, const char *what,
		  const char *const *other_keys, size_t other_count, struct args *args)
{
	const struct field *filterable[FILTER_MAX_KEYS], *field;
	size_t count = other_count + filter_keys(fields, filterable);
	const char *keys[2 * FILTER_MAX_KEYS], *value;
	int key;

	for (size_t i = 0; i < count; i++)
		keys[i] = i < other_count ? other_keys[i] : filterable[i - other_count]->name;
	key = args_choose_row(args, what, ABBREVIATED, keys, count, sizeof(keys[0]));
	if (key < (int)other_count)
		return key;

	field = filterable[key - other_count];
	for (const struct name *name = field->names; args_wants_offers(args) && name && name->text;
	     name++)
		completion_offer(name->text);
	value = args_next(args);
	if (!value)
		return fail("The command is incomplete: give a value for %s.", field->name);
	return filters_add(filters, field, value) ?: FILTER_ADDED;
}

void filters_free(struct filters *filters)
{
	while (filters->count)
		filter_free(&filters->filter[--filters->count]);
}

const struct filter *filters_find(const struct filters *filters, unsigned int attr)
{
	for (size_t i = 0; i < filters->count; i++)
		if (filters->filter[i].field->attr == attr)
			return &filters->filter[i];
	return NULL;
}

bool filters_match(const struct filters *filters, const struct row *row)
{
	for (size_t i = 0; i < filters->count; i++) {
		const struct filter *filter = &filters->filter[i];
		struct value value;

		if ((!field_value(filter->field, row, &value) &&
		     !filter->field->type->matches_without_value) ||
		    !filter->field->type->match(filter, &value))
			return false;
	}
	return true;
}

int filter_parse_list(struct filter *filter, const char *list,
		      int (*add)(struct filter *filter, const char *item, size_t length))
{
	/* An empty list is added as one empty item, for the type to refuse in its own words. */
	if (list_is_empty(list))
		return add(filter, "", 0);
	for_each_item(item, list)
		if (add(filter, item.text, item.length))
			return -1;
	return 0;
}
