// SPDX-License-Identifier: GPL-2.0-only
/* The QPs that belong to an SRQ or a counter. */
#include <inttypes.h>
#include <stdio.h>

#include "kernel/each_object.h"
#include "print/print.h"
#include "table/filter.h"
#include "table/shared_fields.h"

/* The first stretch of @qps that @filter, if there is one, lets through. */
static bool first_wanted(const struct filter *filter, struct range qps, struct range *part)
{
	const struct range *wanted = filter ? number_set_from(&filter->numbers, qps.first) : &qps;

	if (!wanted)
		return false;
	*part = (struct range){ MAX(wanted->first, qps.first), MIN(wanted->last, qps.last) };
	return part->first <= part->last;
}

static bool match_any(const struct filter *filter, const struct value *value)
{
	struct range qps, part;

	attr_for_each_nested(entry, value->attr)
		if (qp_list_entry(entry, &qps) && first_wanted(filter, qps, &part))
			return true;
	return false;
}

static void print_range(struct range range)
{
	char text[sizeof("4294967295-4294967295")];

	snprintf(text, sizeof(text),
		 range.first == range.last ? "%" PRIu32 : "%" PRIu32 "-%" PRIu32,
		 (uint32_t)range.first, (uint32_t)range.last);
	print_string(text);
}

/* A filter on these also narrows what is printed. */
static void show_ranges(const struct value *value)
{
	const struct filter *filter = filters_find(value->row->filters, value->field->attr);
	struct range qps, part;

	if (!attr_length(value->attr))
		return;
	print_key(value->field->name);
	print_array_begin("", ",");
	attr_for_each_nested(entry, value->attr) {
		if (!qp_list_entry(entry, &qps))
			continue;
		for (; first_wanted(filter, qps, &part); qps.first = part.last + 1)
			print_range(part);
	}
	print_array_end(" ");
}

const struct field_type field_qp_ranges = {
	.print = show_ranges,
	.parse = field_parse_numbers,
	.match = match_any,
	.max = UINT32_MAX,
	.labels_itself = true,
};

static void show_numbers(const struct value *value)
{
	const struct counter_qps *qps = value->row->object;

	print_break();
	print_key_as(value->field->name, "LQPN: ");
	print_array_begin("<", ",");
	for (size_t i = 0; i < qps->count; i++)
		print_uint(qps->numbers[i]);
	print_array_end(">");
}

static bool match_any_number(const struct filter *filter, const struct value *value)
{
	const struct counter_qps *qps = value->row->object;
	struct range part;

	for (size_t i = 0; i < qps->count; i++)
		if (first_wanted(filter, (struct range){ qps->numbers[i], qps->numbers[i] }, &part))
			return true;
	return false;
}

const struct field_type field_qp_numbers = {
	.print = show_numbers,
	.parse = field_parse_numbers,
	.match = match_any_number,
	.max = UINT32_MAX,
	.labels_itself = true,
};
