/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the selected counters from netlink and sysfs, for watch and export alike. */
#ifndef COUNTERS_SAMPLER_H
#define COUNTERS_SAMPLER_H

#include "table/scope.h"
#include "counters/selection.h"

struct sampler {
	struct scope scope;
	bool takes_ports, takes_qps;
	struct choice choice;
	/* Says on stderr what cannot be read, and what has gone. */
	bool warns;

	/* What the last sample found. */
	struct series **series;
	size_t count;
	bool has_sampled;
	uint32_t named_index; /* of the scope's device, which is followed through a rename */
};

/* Reads the device list afresh. The first sample also checks the link and the names. */
int sampler_take(struct sampler *sampler);
void sampler_free(struct sampler *sampler);

#endif
