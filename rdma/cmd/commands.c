// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "cmd/commands.h"
#include "out/diag.h"
#include "out/output.h"

int print_usage(const char *text)
{
	for (; *text; text++) {
		if (*text == '@')
			out_string(program_invocation_short_name);
		else
			out_char(*text);
	}
	return 0;
}

const char *args_name(struct args *args, const char *what, size_t size)
{
	const char *name = args_value(args, what);

	if (!name || (*name && strlen(name) < size && !strchr(name, '/')))
		return name;
	notice("'%s' cannot be %s: use 1 to %zu bytes and no slash.", name, what, size - 1);
	return NULL;
}
