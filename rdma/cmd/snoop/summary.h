/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables at the end of a capture: by class and attribute, and the peers that failed most. */
#ifndef SNOOP_SUMMARY_H
#define SNOOP_SUMMARY_H

#include "base/id_map.h"
#include "cmd/snoop/sighting.h"

#ifndef SUMMARY_MAX_KINDS
#define SUMMARY_MAX_KINDS 256
#define SUMMARY_MAX_PEERS 4096
#endif

/* All zero, it is empty. */
struct summary {
	struct id_map attributes, peers;
	bool has_overflowed;
};

void summary_count(struct summary *summary, const struct sighting *sighting);

/* For every reply that has exchange.ends_wait, even one that the filter drops. */
void summary_end_wait(struct summary *summary, const struct sighting *reply);
void summary_print(const struct summary *summary);
void summary_free(struct summary *summary);

#endif
