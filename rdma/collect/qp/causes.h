/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a QP has failed, by the error counters that are rising. */
#ifndef COLLECT_QP_CAUSES_H
#define COLLECT_QP_CAUSES_H

#include "counters/sampler.h"
#include "event/event.h"

/* More than any driver has counters of errors. */
#define MOST_RISES 127

/* Call after each sample. */
void rising_follow(struct sampler *sampler);
bool rising_now(const struct sampler *sampler, uint32_t device_index);

/* Those of the port that have risen in the last few seconds, and by how much. */
void rising_list(const struct sampler *sampler, uint32_t device_index, uint32_t port,
		 struct event_count rises[MOST_RISES + 1]);

/* What has risen so far has found its QPs, and is not the cause of a later failure. */
void rising_forget(struct sampler *sampler, uint32_t device_index);

struct qp_failure {
	struct event_count rises[MOST_RISES + 1]; /* of its port */
	char text[1024];
};

/* NULL if the facts show none. */
const char *qp_cause(struct qp_failure *failure);

#endif
