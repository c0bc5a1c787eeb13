// SPDX-License-Identifier: GPL-2.0-only
#include "print/cache.h"
#include "print/print.h"
#include "table/field.h"

static __always_inline bool get_value(const struct field *field, const struct row *row,
				      struct value *value)
{
	const struct nlattr *attr = row->attrs ? attrs_get(row->attrs, field->attr) : NULL;

	*value = (struct value){ .field = field, .row = row, .attr = attr };
	if (attr && attr_kind(row->attrs->schema, field->attr) == ATTR_STRING)
		value->string = attr_data(attr);
	else if (attr)
		value->number = attr_uint(attr);
	return field->get ? field->get(value) : attr != NULL;
}

bool field_value(const struct field *field, const struct row *row, struct value *value)
{
	return get_value(field, row, value);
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
	case SHOWN_WITH_V:
		return print_style.verbose;
	default:
		return false;
	}
}

static __always_inline void print_pair(const struct value *value)
{
	const struct field *field = value->field;

	if (field->before)
		print_key_as(field->name, field->before);
	else
		print_label(field->name);
	field->type->print(value);
	if (field->after)
		print_text(field->after);
	else
		print_text(" ");
}

/* The key is the part of a value before its row. */
static void print_named_number(const void *key)
{
	struct value value = { 0 };

	memcpy(&value, key, offsetof(struct value, row));
	print_pair(&value);
}

void fields_print(const struct field *fields, const struct row *row)
{
	struct value value;

	for (const struct field *field = fields; field->name; field++) {
		if (!is_shown(field) || !get_value(field, row, &value))
			continue;
		if (field->type->labels_itself)
			field->type->print(&value);
		else if (field->type == &field_enum)
			print_cached(print_named_number, &value, offsetof(struct value, row));
		else
			print_pair(&value);
	}
}
