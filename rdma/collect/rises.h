/* SPDX-License-Identifier: GPL-2.0-only */
/* The ports' error counters, sampled once for all collectors, and as seldom as will do. */
#ifndef COLLECT_RISES_H
#define COLLECT_RISES_H

#include "counters/sampler.h"
#include "counters/symptoms.h"
#include "event/event.h"

/* More than any driver has counters of errors. */
#define MOST_RISES 127

/* The history of a counter that has risen. Its numbers are the counter's growth. */
struct rise {
	enum symptom symptom;
	uint64_t latest, latest_ns, kept_ns;
	uint64_t before_recent; /* what is too old for a cause, or has been one */
	uint64_t told;		/* when the counter was last said to be steady */
	bool is_said_to_rise;
};

/* All zero, it is ready. */
struct rises {
	struct sampler sampler;
	uint64_t link_counters_ns, ethernet_ns;
};

/* Unless the last sample is recent enough. It reads the list of devices again, or returns -1. */
int rises_sample(struct rises *rises, const struct scope *scope, bool is_urgent);
int rises_end(struct rises *rises);

/* NULL if the port has no counters. */
const struct counter_set *rises_of(const struct rises *rises, uint32_t device_index, uint32_t port);

/* @set may be NULL. */
#define for_each_rise(rise, counter, set)                                  \
	for_each_in(counter, (set) ? (set)->counters : NULL, (set)->count) \
		for (struct rise * (rise) = (counter)->history; (rise); (rise) = NULL)

/* The sum of the growth of the counters that have one of these symptoms. */
uint64_t rises_total(const struct counter_set *set, unsigned int symptoms);

/* Lists those that have risen in the last few seconds, and returns their symptoms. */
unsigned int rises_recent(const struct counter_set *set, struct event_count counts[MOST_RISES + 1]);

/* Whether the port has a counter with that symptom. */
bool rises_can_show(const struct counter_set *set, enum symptom symptom);

/* What is recent stays so, since its QPs are still being looked for. */
void rises_keep(const struct counter_set *set);

/* What has risen so far has found its QPs, and is not the cause of a later failure. */
void rises_forget(const struct counter_set *set);

#endif
