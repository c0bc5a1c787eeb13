/* SPDX-License-Identifier: GPL-2.0-only */
/* The three ways to get MADs out of a running kernel. */
#ifndef COLLECT_MAD_SOURCE_H
#define COLLECT_MAD_SOURCE_H

#include "kernel/nldev.h"
#include "mad/filter.h"
#include "probe/probes.h"

#define NO_POST_INFO "neither processes nor the timeouts of those that give up will show"

/* Each kind of source begins its state with this. */
struct source {
	int fd; /* readable when records wait */
	/* Returns 0, or -1 after saying why. */
	int (*read)(void *source);
	/* Lets no more in; those that wait can still be read. */
	void (*stop)(void *source);
	uint64_t (*dropped)(void *source);
	void (*close)(void *source);
	/* Returns 0 or a negative errno. */
	int (*set_filter)(void *source, const struct mad_filter *filter);

	/*
	 * Set by whoever reads it. Takes a record with wall-clock time and a whole header, and
	 * returns false to pause the reading; fd need not be readable for those that are left.
	 */
	bool (*handler)(struct mad_record *record, void *context);
	void *context;
};

/* Once one has returned, no MAD is missed. NULL comes with @reason, unless the user has been told. */
typedef struct source *source_starter(struct kernel *kernel, const struct mad_filter *filter,
				      bool is_small, char reason[PROBE_REASON_SIZE]);
source_starter netlink_source_start, bpf_source_start, trace_source_start;

#endif
