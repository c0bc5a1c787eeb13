/* SPDX-License-Identifier: GPL-2.0-only */
/* Where MADs come from. Everything after a source is the same for all of them. */
#ifndef SNOOP_SOURCE_H
#define SNOOP_SOURCE_H

#include "mad/frame.h"
#include "cmd/snoop/query.h"

#define SOURCE_END 1

/* Takes a record with wall-clock time and a whole header. Returns false to pause the reading. */
typedef bool record_handler(struct mad_record *record, void *context);

/* A program has one capture at a time, so a source keeps its state to itself. */
struct source {
	const char *name; /* of a live one */
	/* Once this has returned 0 no MAD is missed. It leaves nothing behind if it fails. */
	int (*open)(const struct query *query, record_handler *handler, void *context);
	/* Readable when records wait. */
	int (*fd)(void);
	/* Returns 0, -1 or, from a file, SOURCE_END. */
	int (*read)(void);
	/* Lets no more in; those that wait can still be read. */
	void (*stop)(void);
	uint64_t (*dropped)(void);
	/* Packets that were no MADs; only a file has these. */
	uint64_t (*skipped)(void);
	void (*close)(void);
};

extern const struct source bpf_source, netlink_source, file_source;

/* Asks the one question that is harmless on any kernel. Returns 0 or a negative errno. */
int netlink_source_probe(void);

#endif
