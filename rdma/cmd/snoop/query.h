/* SPDX-License-Identifier: GPL-2.0-only */
/* The words of rdma snoop mad. */
#ifndef SNOOP_QUERY_H
#define SNOOP_QUERY_H

#include "mad/filter.h"
#include "table/address_set.h"
#include "table/scope.h"

enum via {
	VIA_ANY,
	VIA_NETLINK,
	VIA_BPF,
	VIA_TRACE,
};

struct query {
	struct scope scope;
	struct mad_filter filter; /* but for the link, which only the kernel can resolve */
	const char *attr_name;	  /* looked up last, because its class may follow it */
	enum via via;
	uint64_t count;	      /* 0 for no limit */
	uint64_t duration_ns; /* likewise */
	/* The tests that the kernel does not make; -1 for any. */
	int method;
	int direction;
	struct address_set peers;
	bool summary;
	const char *read_path, *write_path;
	bool writes_to_stdout;
};

/* Call query_free() even if this fails. */
int query_parse(struct query *query, struct args *args);
void query_free(struct query *query);

/* The whole filter for a file, and what the kernel has left to do for a live capture. */
bool query_keeps(const struct query *query, const struct mad_record *record);

/* By its name. */
bool record_is_on_link(const struct mad_record *record, const struct scope *scope);

#endif
