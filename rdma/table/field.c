// SPDX-License-Identifier: GPL-2.0-only
#include "print/print.h"
#include "table/field.h"

bool field_value(const struct field *field, const struct row *row, struct value *value)
{
	const struct nlattr *attr = row->attrs ? attrs_get(row->attrs, field->attr) : NULL;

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
	case SHOWN_WITH_V:
		return print_style.verbose;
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

void fields_print(const struct field *fields, const struct row *row)
{
	for (const struct field *field = fields; field->name; field++)
		if ((field->get || attrs_get(row->attrs, field->attr)) && is_shown(field))
			print_field(field, row);
}
