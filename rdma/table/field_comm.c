// SPDX-License-Identifier: GPL-2.0-only
/* The name of whoever holds an object. */
#include <strings.h>

#include "sys/process_names.h"
#include "out/diag.h"
#include "table/filter.h"
#include "out/print.h"
#include "table/shared_fields.h"

#define LONGEST_PROCESS_NAME 15

bool field_get_comm(struct value *value)
{
	const struct nlattr *pid = attrs_get(value->row->attrs, ATTR(RES_PID));

	if (pid)
		value->string = comm_of(attr_uint(pid));
	return value->string;
}

static void show_comm(const struct value *value)
{
	bool is_kernel = !attrs_get(value->row->attrs, ATTR(RES_PID));

	if (is_kernel)
		print_text("[");
	print_string(value->string);
	if (is_kernel)
		print_text("]");
}

static int parse_comm(struct filter *filter, const char *text)
{
	filter->list = text;
	return text[strspn(text, ",")] ? 0 : fail("comm takes names of processes or modules.");
}

/* A module's may be typed with its brackets, and a program's in full though the kernel cuts it. */
static bool is_named(const struct value *value, const char *name, size_t length)
{
	if (attrs_get(value->row->attrs, ATTR(RES_PID))) {
		length = MIN(length, MAX(LONGEST_PROCESS_NAME, strlen(value->string)));
	} else if (length > 2 && name[0] == '[' && name[length - 1] == ']') {
		name++;
		length -= 2;
	}
	return length && !strncasecmp(value->string, name, length) && !value->string[length];
}

static bool match_comm(const struct filter *filter, const struct value *value)
{
	const char *item = filter->list;

	if (is_named(value, item, strlen(item)))
		return true;
	for (; *item; item += strspn(item, ",")) {
		size_t length = strcspn(item, ",");

		if (is_named(value, item, length))
			return true;
		item += length;
	}
	return false;
}

const struct field_type field_comm = {
	.print = show_comm,
	.parse = parse_comm,
	.match = match_comm,
};
