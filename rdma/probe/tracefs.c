// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probe/tracefs.h"
#include "sys/textfile.h"

const char *tracefs_path(void)
{
	if (!access("/sys/kernel/tracing/events", X_OK))
		return "/sys/kernel/tracing";
	return access("/sys/kernel/debug/tracing/events", X_OK) ? NULL :
								  "/sys/kernel/debug/tracing";
}

/* 0 if the label is absent. */
static unsigned long number_after(const char *format, const char *label)
{
	const char *found = strstr(format, label);

	return found ? strtoul(found + strlen(label), NULL, 10) : 0;
}

/* From a line such as "field:u32 index;	offset:24;	size:4;". */
struct trace_field tracefs_field(const struct trace_format *format, const char *name)
{
	const char *line;
	char label[64];

	snprintf(label, sizeof(label), " %s;\toffset:", name);
	line = strstr(format->text, label) ?: "";
	return (struct trace_field){ number_after(line, label), number_after(line, "size:") };
}

int tracefs_read_format(struct trace_format *format, const char *tracepoint)
{
	int err = textfile_read(format->text, sizeof(format->text), "%s/events/%s/format",
				tracefs_path() ?: "/sys/kernel/tracing", tracepoint);

	format->id = number_after(format->text, "\nID: ");
	return err;
}
