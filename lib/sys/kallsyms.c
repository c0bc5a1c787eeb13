// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sys/kallsyms.h"

/* A line is "ADDRESS t NAME", and for a module then "\t[MODULE]". */
bool kallsyms_find(const char *module, const char *name, uint64_t *address)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char line[1024], wanted[256];
	bool is_found = false;
	size_t length;

	if (!file)
		return false;
	snprintf(wanted, sizeof(wanted), module ? " %s\t[%s]" : " %s", name, module);
	length = strlen(wanted);
	while (!is_found && fgets(line, sizeof(line), file)) {
		const char *found = strstr(line, wanted);

		is_found = found && strchr("\t\n", found[length]);
	}
	*address = is_found ? strtoull(line, NULL, 16) : 0;
	fclose(file);
	return is_found;
}
