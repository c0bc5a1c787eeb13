// SPDX-License-Identifier: GPL-2.0-only
/* Who holds an object. */
#include "comm.h"
#include "print.h"
#include "resource/types.h"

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

const struct field_type field_comm = { .print = show_comm };
