/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asking a peer's kernel about a service that cannot exist. Its refusal proves the way there and
 * back, and reaches no program.
 */
#ifndef KERNEL_SIDR_H
#define KERNEL_SIDR_H

#include "kernel/ucma.h"

#define SIDR_TRIES 3

enum sidr_stage {
	SIDR_BINDING,
	SIDR_FINDING_NEIGHBOUR,
	SIDR_FINDING_PATH,
	SIDR_ASKING,
	SIDR_ANSWERED,
	SIDR_ENDED, /* of a try that has failed */
};

/* It must stay in its place until the descriptor is closed. */
struct sidr_probe {
	struct cm_address from, to;
	enum sidr_stage stage; /* the furthest that any try has come */
	int error;	       /* with which a try has ended there, or 0 */
	uint64_t round_trip_ns;
	/* The kernel itself would wait four seconds for a second try. */
	struct sidr_try {
		struct sidr_probe *probe;
		enum sidr_stage stage;
		uint32_t id;
		uint64_t asked_ns;
	} tries[SIDR_TRIES];
	size_t try_count;
};

/* The kernel does not tell an SA that has no path from one that is busy. */
bool sidr_is_refused_by_sa(const struct sidr_probe *probe);

/* Begins one more try, on a descriptor from ucma_open(). */
void sidr_try(int fd, struct sidr_probe *probe);

/* Takes each probe that has had an event a step further. */
void sidr_read(int fd);

#endif
