/* SPDX-License-Identifier: GPL-2.0-only */
/* Where MADs come from. Everything after a source is the same for all of them. */
#ifndef SNOOP_SOURCE_H
#define SNOOP_SOURCE_H

#include <unistd.h>

#include "cmd/snoop/file/recorded.h"
#include "cmd/snoop/query.h"
#include "probe/probes.h"

#define SOURCE_END 1
#define NO_POST_INFO "neither processes nor the timeouts of those that give up will show"

/*
 * Takes a record with wall-clock time and a whole header. Returns false to pause the
 * reading; the source's fd need not be readable for the records that are left then.
 */
typedef bool record_handler(struct mad_record *record, void *context);

/* Each kind of source embeds this in its own state. */
struct source {
	const char *name; /* of a live one; NULL for a file */
	int fd;		  /* readable when records wait */
	/* Returns 0, -1 or, from a file, SOURCE_END. */
	int (*read)(struct source *source);
	/* Lets no more in; those that wait can still be read. */
	void (*stop)(struct source *source);
	uint64_t (*dropped)(struct source *source);
	void (*close)(struct source *source);
	/* A live one's. Returns 0 or a negative errno. */
	int (*set_filter)(struct source *source, const struct mad_filter *filter);

	/* Set by whoever reads it. */
	record_handler *handler;
	void *context;

	bool lacks_some;	/* a file of a set could not be read, which has been said */
	uint64_t skipped;	/* a file's packets that were no MADs */
	const char *why_no_mad; /* what they were, once a file has ended without any */
};

/* Once one of these has returned, no MAD is missed. NULL means that the user has been told. */
typedef struct source *source_opener(const struct query *query);
source_opener netlink_source_open, file_source_open;

/* Call once the reading has ended. */
const struct recorded *file_source_times(struct source *source);

/* These two leave the telling to the caller, who may have another source to try. */
struct source *bpf_source_start(const struct query *query, char reason[PROBE_REASON_SIZE]);
struct source *trace_source_start(const struct query *query, char reason[PROBE_REASON_SIZE]);

/* Asks the one question that is harmless on any kernel. Returns 0 or a negative errno. */
int netlink_source_probe(struct kernel *kernel);

#endif
