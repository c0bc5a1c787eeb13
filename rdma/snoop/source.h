/* SPDX-License-Identifier: GPL-2.0-only */
/* Where MADs come from. Everything after a source is the same for all of them. */
#ifndef SNOOP_SOURCE_H
#define SNOOP_SOURCE_H

#include "mad/filter.h"
#include "util.h"

/* Takes a record with wall-clock time and a whole header. Returns false to pause the reading. */
typedef bool record_handler(struct mad_record *record, void *context);

/* A program has one capture at a time, so a source keeps its state to itself. */
struct source {
	const char *name;
	/* Once this has returned 0 no MAD is missed. It leaves nothing behind if it fails. */
	int (*open)(const struct mad_filter *filter, record_handler *handler, void *context);
	/* Readable when records wait. */
	int (*fd)(void);
	int (*read)(void);
	/* Lets no more in; those that wait can still be read. */
	void (*stop)(void);
	uint64_t (*dropped)(void);
	void (*close)(void);
};

/* Room for a record and its MAD. */
union record_buffer {
	struct mad_record record;
	char room[sizeof(struct mad_record) + MAD_MAX_SIZE];
};

extern const struct source bpf_source, netlink_source;

/* Asks the one question that is harmless on any kernel. */
bool netlink_source_exists(void);

#endif
