// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "cmd/commands.h"
#include "print/diag.h"
#include "print/output.h"
#include "sys/netns.h"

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

int open_netns(const char *word)
{
	int fd = netns_open(word);

	if (fd < 0)
		return fail(
			"Cannot open network namespace \"%s\": %s. Give a name from 'ip netns', a pid or a path.",
			word, strerror(-fd));
	return fd;
}
