// SPDX-License-Identifier: GPL-2.0-only
/* The name of whoever holds an object. */
#include <strings.h>

#include "base/comma_list.h"
#include "out/diag.h"
#include "out/print.h"
#include "sys/process.h"
#include "table/filter.h"
#include "table/shared_fields.h"

#define LONGEST_PROCESS_NAME 15

bool field_get_comm(struct value *value)
{
	const struct nlattr *pid = attrs_get(value->row->attrs, ATTR(RES_PID));

	value->number = pid != NULL;
	if (pid)
		value->string = process_name_cached(&value->row->device->kernel->process_names,
						    attr_uint(pid));
	return value->string;
}

static void show_comm(const struct value *value)
{
	bool is_kernel = !value->number;

	if (is_kernel)
		print_text("[");
	print_string(value->string);
	if (is_kernel)
		print_text("]");
}

static int parse_comm(struct filter *filter, const char *text)
{
	filter->list = text;
	return !list_is_empty(text) ? 0 : fail("comm takes names of processes or modules.");
}

/* A module's may be typed with its brackets, and a program's in full though the kernel cuts it. */
static bool is_named(const struct value *value, const char *name, size_t length)
{
	if (value->number) {
		length = MIN(length, MAX(LONGEST_PROCESS_NAME, strlen(value->string)));
	} else if (length > 2 && name[0] == '[' && name[length - 1] == ']') {
		name++;
		length -= 2;
	}
	return length && !strncasecmp(value->string, name, length) && !value->string[length];
}

static bool match_comm(const struct filter *filter, const struct value *value)
{
	for_each_item(item, filter->list)
		if (is_named(value, item.text, item.length))
			return true;
	return is_named(value, filter->list, strlen(filter->list));
}

const struct field_type field_comm = {
	.print = show_comm,
	.parse = parse_comm,
	.match = match_comm,
};
