/* SPDX-License-Identifier: GPL-2.0-only */
/* What tracefs says about the kernel's tracepoints. */
#ifndef PROBE_TRACEFS_H
#define PROBE_TRACEFS_H

#include "base/util.h"

/* NULL if it is not mounted, or may not be read. */
const char *tracefs_path(void);

struct trace_format {
	unsigned long id;
	char text[4096];
};

/* @tracepoint is "system/event". Returns 0 or a negative errno. */
int tracefs_read_format(struct trace_format *format, const char *tracepoint);

/* All zero if there is no such field. */
struct trace_field {
	unsigned long offset, size;
};

struct trace_field tracefs_field(const struct trace_format *format, const char *name);

#endif
