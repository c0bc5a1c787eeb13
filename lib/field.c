// SPDX-License-Identifier: GPL-2.0-only
#include "field.h"
#include "print.h"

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

/* Most of a row's values are those of the row before. */
static __always_inline void print_pair(const struct field *field, uint64_t number)
{
	static struct last {
		const struct field *field;
		uint64_t number;
		unsigned int style;
		struct pair_copy pair;
	} lasts[32];
	struct last *last = &lasts[(uintptr_t)field / sizeof(*field) % ARRAY_SIZE(lasts)];
	unsigned int style = print_style.json + 2 * print_style.pretty;
	const char *start;

	if (last->field == field && last->number == number && last->style == style) {
		print_pair_again(&last->pair);
		return;
	}
	start = field->type->print_pair(field, number);
	last->pair.length = output.data + output.used - start;
	memcpy(last->pair.text, start, sizeof(last->pair.text));
	last->field = last->pair.length <= sizeof(last->pair.text) ? field : NULL;
	last->number = number;
	last->style = style;
}

void fields_print(const struct field *fields, const struct row *row)
{
	for (const struct field *field = fields; field->name; field++) {
		struct value value;

		if (!is_shown(field))
			continue;
		if (field->type->print_pair && !field->get && !field->before && !field->after) {
			const struct nlattr *attr = attrs_get(row->attrs, field->attr);

			if (attr)
				print_pair(field, attr_uint(attr));
			continue;
		}
		if (!field_value(field, row, &value))
			continue;
		if (field->type->labels_itself) {
			field->type->print(&value);
			continue;
		}
		if (field->before)
			print_key_as(field->name, field->before);
		else
			print_label(field->name);
		field->type->print(&value);
		print_text(field->after ?: " ");
	}
}
