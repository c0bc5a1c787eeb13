/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reading the kernel's tracepoints through perf events. Unlike a tracefs
 * instance these change no setting, and end with the process however it ends.
 */
#ifndef PROBE_TRACER_H
#define PROBE_TRACER_H

#include "sys/loop.h"

/* Rows of a table; the names of the fields are those in the event's format file. */
struct tracepoint {
	const char *name;	  /* "system/event" */
	const char *text_field;	  /* a string of varying length */
	const char *number_field; /* 32 bits; may be NULL */
	const void *context;
};

struct trace_hit {
	const struct tracepoint *point;
	uint64_t monotonic_ns;
	char text[64];
	bool has_number;
	uint32_t number;
};

struct tracer;

/* Returns NULL, and @reason with its cure, if tracing is not possible. The loop watches it. */
struct tracer *tracer_open(struct loop *loop, const struct tracepoint *points, size_t count,
			   const char **reason);
void tracer_close(struct tracer *tracer);

/* Attaches to the tracepoints that have appeared with a module. Returns 0 or a negative errno. */
int tracer_attach(struct tracer *tracer);
bool tracer_is_attached(const struct tracer *tracer, size_t point);

/* Passes on what is waiting, oldest first. Returns false if a buffer had filled up. */
bool tracer_read(struct tracer *tracer, void (*report)(const struct trace_hit *hit));

#endif
