// SPDX-License-Identifier: GPL-2.0-only
#include "table/field.h"
#include "out/print.h"

bool field_value(const struct field *field, const struct row *row, struct value *value)
{
	const struct nlattr *attr = attrs_get(row->attrs, field->attr);

	*value = (struct value){ .field = field, .row = row, .attr = attr };
	if (attr && attr_kind(row->attrs->schema, field->attr) == ATTR_STRING)
		value->string = attr_data(attr);
	else if (attr)
		value->number = attr_uint(attr);
	return field->get ? field->get(value) : attr != NULL;
}

bool field_always(struct value *value __maybe_unused)
{
	return true;
}

static bool is_shown(const struct field *field)
{
	if (field->shown == SHOWN_ALWAYS)
		return true;
	switch (field->shown) {
	case SHOWN_WITH_D:
		return print_style.detail >= 1;
	case SHOWN_WITH_DD:
		return print_style.detail >= 2;
	case SHOWN_IN_JSON_OR_WITH_D:
		return print_style.json || print_style.detail >= 1;
	default:
		return false;
	}
}

static void print_field(const struct field *field, const struct row *row)
{
	struct value value;

	if (!field_value(field, row, &value))
		return;
	if (field->type->labels_itself) {
		field->type->print(&value);
		return;
	}
	if (field->before)
		print_key_as(field->name, field->before);
	else
		print_label(field->name);
	field->type->print(&value);
	print_text(field->after ?: " ");
}

static __always_inline void print_and_keep(const struct field *field, const struct row *row,
					   struct repeat *repeat, uint64_t number)
{
	uint64_t start = repeat_begin(repeat);

	if (field->get || field->before || field->after)
		print_field(field, row);
	else
		field->type->print_pair(field, number);
	repeat_end(repeat, number, start);
}

/* The one number that a field's text depends on, or NULL. */
static __always_inline const struct nlattr *key_of(const struct field *field, const struct row *row)
{
	if (field->get)
		return attrs_get(row->attrs, field->decided_by);
	return field->type->print_pair ? attrs_get(row->attrs, field->attr) : NULL;
}

void fields_print(const struct field *fields, const struct row *row)
{
	size_t repeats = row->repeats ? ROW_REPEATS : 0, i = 0;

	for (const struct field *field = fields; field->name; field++, i++) {
		const struct nlattr *key;

		if (!is_shown(field) || (!field->get && !attrs_get(row->attrs, field->attr)))
			continue;
		key = i < repeats ? key_of(field, row) : NULL;
		if (!key)
			print_field(field, row);
		else if (!repeat_print(&row->repeats[i], attr_uint(key)))
			print_and_keep(field, row, &row->repeats[i], attr_uint(key));
	}
}
