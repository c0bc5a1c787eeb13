/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What mlx5's optional counters do wrong on a kernel that lacks the series' fixes. Each
 * function returns 0, HAZARD after filling @hazard in, or a negative errno.
 */
#ifndef COUNTERS_HAZARDS_H
#define COUNTERS_HAZARDS_H

#include "counters/optional.h"

#define HAZARD 1

struct hazard {
	char cause[256], cure[256];
};

/* For a change that is allowed. */
struct precautions {
	bool pauses_auto_mode; /* so that no QP is bound meanwhile */
	bool cannot_be_undone;
	const char *uncounted_offload; /* its protocol, if that takes packets from the counters */
};

/* Of going from the enabled counters to the wanted ones. @binds: auto mode includes them. */
int hazard_of_change(const struct target *target, const struct optional_counters *all, bool binds,
		     struct precautions *precautions, struct hazard *hazard);

/* Of binding QPs with the wanted counters, and with those that are enabled. */
int hazard_of_counting(const struct target *target, const struct optional_counters *all,
		       struct hazard *hazard);
int hazard_of_binding(const struct target *target, struct hazard *hazard);

/* Whether the port's counters, or its QPs', keep packets from being encrypted now. */
int hazard_to_encryption(const struct target *target, struct hazard *hazard);

/* Why one of them could not tell. */
const char *hazard_doubt(int err);

/* Says why @action is refused, given a result other than 0. Returns -1. */
int hazard_fail(const struct target *target, int result, const struct hazard *hazard,
		const char *action);

#endif
