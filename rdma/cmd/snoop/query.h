/* SPDX-License-Identifier: GPL-2.0-only */
/* The words of rdma snoop mad. */
#ifndef SNOOP_QUERY_H
#define SNOOP_QUERY_H

#include "cmd/snoop/kinds.h"
#include "cmd/snoop/sighting.h"
#include "pcap/file_set.h"
#include "scope/scope.h"
#include "table/address_set.h"

enum via {
	VIA_ANY,
	VIA_NETLINK,
	VIA_BPF,
	VIA_TRACE,
};

struct query {
	struct scope scope;
	enum via via;
	uint64_t count;	      /* 0 for no limit */
	uint64_t duration_ns; /* likewise */

	struct mad_filter wanted; /* but for the link and the kinds */
	struct kinds kinds;
	int direction; /* -1 for any */
	struct address_set peers;
	const char *peer_path;
	struct number_set pids, services;
	const char *comms;
	const char *since, *until;
	bool reads_set; /* by its name, and so all of it */
	uint64_t since_ns, until_ns;
	/* As much of all that as the kernel can test without taking the context away. */
	struct mad_filter filter;

	bool summary, top;
	uint64_t interval_ns;

	const char *read_path, *write_path;
	struct file_set inputs;
	struct rotation rotation;
	bool writes_to_stdout;
};

/* Call query_free() even if this fails. */
int query_parse(struct query *query, struct args *args);
void query_free(struct query *query);

/* The whole filter but for the time, and for the link of a live capture. */
bool query_keeps(const struct query *query, const struct sighting *sighting);

/* Whether it shows processes or chooses by them, beyond what JSON has anyway. */
bool query_needs_processes(const struct query *query);

/* By its name. */
bool record_is_on_link(const struct mad_record *record, const struct scope *scope);

#endif
