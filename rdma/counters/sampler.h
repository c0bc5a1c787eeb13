/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the selected counters from netlink and sysfs, for watch and export alike. */
#ifndef COUNTERS_SAMPLER_H
#define COUNTERS_SAMPLER_H

#include "counters/selection.h"
#include "scope/scope.h"

struct sampler {
	struct scope scope;
	bool takes_ports, takes_qps;
	bool takes_unbound;	  /* with QPs, in place of ports */
	bool skips_link_counters; /* those of sysfs, which cost a firmware command each */
	bool takes_ethernet;	  /* the counters of a RoCE port's interface, which cost about 45 */
	bool skips_ethernet;
	bool keeps_quiet_of_gone;
	struct selection selection;
	struct read_errors read_errors;
	void (*add_more)(struct sampler *sampler); /* may be NULL */

	/* What the last sample found. */
	struct counter_set **sets;
	size_t count;
	bool has_sampled;
	uint64_t time_ns, last_time_ns;
	bool lacks_named;
	uint32_t named_index; /* of the scope's device, which is followed through a rename */
};

/* Reads the device list afresh. The first sample also checks the link and the names. */
int sampler_take(struct sampler *sampler);

/* For add_more(): a device outside the scope. */
void sampler_add_device(struct sampler *sampler, const struct device *device);

/* For a caller that has its own list of ports, and so takes no samples of a scope. */
const struct counter_set *sampler_add_port(struct sampler *sampler, const struct device *device,
					   uint32_t port);

/* Returns -1 if anything could not be read. */
int sampler_end(struct sampler *sampler);

/* Whether a failed read of a port's counters means just that its driver has none. */
bool counters_are_lacking(const struct target *target, int err);

#endif
