/* SPDX-License-Identifier: GPL-2.0-only */
/* The words of rdma snoop. */
#ifndef SNOOP_QUERY_H
#define SNOOP_QUERY_H

#include "cmd/snoop/mad_types.h"
#include "collect/mad/mad.h"
#include "collect/verbs/verbs.h"
#include "scope/scope.h"
#include "table/address_set.h"

struct query {
	struct scope scope;
	struct mad_options mads;
	struct verbs_options verbs;
	uint64_t count;	      /* 0 for no limit */
	uint64_t duration_ns; /* likewise */

	uint64_t version, oui;
	bool only_errors;
	struct mad_filter wanted; /* but for the link and the types */
	struct mad_types types;
	int direction; /* -1 for any */
	struct address_set peers;
	const char *peer_path;
	struct number_set pids, services;
	const char *comms;
	const char *since, *until;
	uint64_t since_ns, until_ns;

	bool summary, top;
	uint64_t interval_ns;

	const char *read_path, *write_path;
	struct rotation rotation;
	bool writes_to_stdout;
};

/* Call query_free() even if these fail. */
int query_parse_mad(struct query *query, struct args *args);
int query_parse_verbs(struct query *query, struct args *args);
void query_free(struct query *query);

/* The whole filter of a MAD but for the time, and for the link of a live capture. */
bool query_keeps(const struct query *query, const struct event *event);

#endif
