/* SPDX-License-Identifier: GPL-2.0-only */
/* All the objects of a kind, each once, although a dump can skip or repeat some while objects change. */
#ifndef KERNEL_DUMP_H
#define KERNEL_DUMP_H

#include "kernel/entries.h"
#include "kernel/objects.h"

#define DUMP_MAX_PASSES 4

struct dump {
	const struct object_kind *kind;
	const struct device *device;
	uint32_t port; /* 0 for all */
	bool raw;
	bool driver_details; /* with the objects that the driver keeps to itself */
};

/* Starts a request for the kind, on that port. */
struct nlmsghdr *dump_request(const struct dump *dump);

/* Keeps what had arrived even if it fails. -ESTALE means that an object is known to be missing. */
int dump_whole(const struct dump *dump, struct entries *entries);

/* For a request that failed with EINVAL, as one does that the kernel does not know. */
bool kernel_lacks_kind(const struct device *device, const struct object_kind *kind);

/* By the summary, which costs no firmware command. -ENOENT if it has no such count. */
int objects_count(const struct dump *dump, uint64_t *count);

struct nlmsghdr *summary_request(const struct device *device, bool driver_details);

#endif
