/* SPDX-License-Identifier: GPL-2.0-only */
/* The QPs that an unpatched kernel hides, as the entries that a patched one would send. */
#ifndef PROBE_HIDDEN_QPS_H
#define PROBE_HIDDEN_QPS_H

#include "kernel/entries.h"
#include "probe/devx_scan.h"
#include "probe/qp_paths.h"

/* The state of a QP that firmware could not be asked about. */
#define QP_STATE_UNKNOWN 0xff

/* All zero, it is ready. */
struct hidden_listing {
	struct devx_scanner scanner;
	struct qp_paths *paths; /* if set, it gets the path of each QP that is queried */
	/* The devices of which something is not known, and the last reason. */
	struct word_list lacks_qps, lacks_states;
	int query_error;
};

/* Returns 0 or a negative errno. The caller frees @found's QPs. */
int hidden_qps_find(struct hidden_listing *listing, const struct device *device,
		    struct hidden_qps *found);

/* Asks firmware about each, and leaves out those that have gone. */
void hidden_qps_query(struct hidden_listing *listing, const struct device *device,
		      struct hidden_qps *found);

void hidden_qps_add(const struct hidden_qps *found, struct entries *entries);

struct qp_path qp_path_of_context(const struct device *device, uint32_t qpn,
				  const struct devx_context *context);

/* Says what may have been missing. */
void hidden_qps_end(struct hidden_listing *listing);

#endif
