/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Kprobes that copy the kernel's memory into trace events. They must be defined in
 * tracefs, where they would outlive the process, so a child waits to remove them.
 */
#ifndef PROBE_KPROBES_H
#define PROBE_KPROBES_H

#include <sys/types.h>

#include "base/util.h"

#define KPROBE_EVENT_SIZE 64

/* Older kernels lack the names that are the same on all machines. */
#if defined(__x86_64__)
#define KPROBE_ARG1 "%di"
#define KPROBE_ARG2 "%si"
#elif defined(__aarch64__)
#define KPROBE_ARG1 "%x0"
#define KPROBE_ARG2 "%x1"
#else
#define KPROBE_ARG1 "$arg1"
#define KPROBE_ARG2 "$arg2"
#endif

/* Its event has the field "number", and from the field "window" on the bytes that it copies. */
struct kprobe {
	const char *module, *function;
	bool is_return;
	const char *number;  /* how to fetch 32 bits, or NULL */
	const char *pointer; /* how to fetch the address that the window is near, or NULL */
	int window_offset, window_size;
	const char *more_fields; /* as kprobe_events takes them, or NULL */
};

struct kprobes {
	uint64_t owner;
	pid_t cleanup_pid;
	int exit_pipe;
	/* How many calls a return probe follows at a time; 0 for the kernel's few. */
	unsigned int most_calls;
};

/* Call before any perf event is open. These return 0 or a negative errno. */
int kprobes_begin(struct kprobes *kprobes);
int kprobes_define(const struct kprobes *kprobes, const struct kprobe *kprobe,
		   char event[KPROBE_EVENT_SIZE]);

/* Call once the events are closed. */
void kprobes_end(struct kprobes *kprobes);

#endif
