/* SPDX-License-Identifier: GPL-2.0-only */
/* Counting a device's objects by who holds them. */
#ifndef RESOURCE_OWNER_COUNTS_H
#define RESOURCE_OWNER_COUNTS_H

#include "base/number.h"
#include "kernel/owners.h"
#include "probe/hidden_qps.h"
#include "scope/scope.h"

enum owner_type {
	OWNER_PROCESS,
	OWNER_KERNEL,
	OWNER_FOREIGN, /* outside our PID namespace */
	OWNER_EXITED,  /* the thread that made the objects is gone, and its process is not known */
};

/* In the order of the summary. */
enum counted {
	COUNTED_PD,
	COUNTED_CQ,
	COUNTED_QP,
	COUNTED_CM_ID,
	COUNTED_MR,
	COUNTED_CTX,
	COUNTED_SRQ,
	COUNTED_KINDS,
};

extern const struct object_kind *const counted_kinds[COUNTED_KINDS];

struct owner {
	const struct device *device;
	enum owner_type type;
	uint32_t id; /* a process's pid, or else the context, which tells the nameless apart */
	struct number_set threads; /* of a process, that have made objects */
	uint32_t any_qp;
	char module[64];
	uint64_t counts[COUNTED_KINDS];
	uint64_t total;
	uint64_t mr_bytes;
	bool may_lack_qps; /* of DEVX */
};

struct owner_counts {
	bool driver_details; /* with the QPs that a driver makes for itself */
	struct hidden_listing hidden;
	struct owner **owners;
	size_t count;
};

/* A visitor, whose context is the struct owner_counts to add to. */
int owner_counts_take(const struct target *target);
void owner_counts_free(struct owner_counts *owners);

#endif
