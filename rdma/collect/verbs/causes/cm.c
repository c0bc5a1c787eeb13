// SPDX-License-Identifier: GPL-2.0-only
/* The addresses and ports of rdma_cm. */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/verbs/causes/causes.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "mad/address.h"

#define FIRST_PUBLIC_PORT 1024
#define MOST_HOLDERS 4096

static uint64_t key_of_port(const struct call *call)
{
	return (uint64_t)call->caller.netns << 16 | call_source_port(call->raw);
}

void note_port_holder(const struct call *call)
{
	struct id_map *holders = &call->devices->port_holders;

	if (holders->used >= MOST_HOLDERS)
		id_map_free(holders, free);
	free(id_map_get(holders, key_of_port(call)));
	id_map_set(holders, key_of_port(call), copy_of(&call->caller, sizeof(call->caller)));
}

struct holder_search {
	const struct device *device;
	uint16_t port;
	struct caller holder;
};

static void take_if_holder(const struct attrs *id, const struct counter_qps *qps __maybe_unused,
			   void *context)
{
	const struct nlattr *socket = attrs_get(id, ATTR(RES_SRC_ADDR));
	struct holder_search *search = context;
	struct mad_address address;
	uint16_t port;

	if (!*search->holder.comm && socket &&
	    address_of_socket(attr_data(socket), attr_length(socket), &address, &port) &&
	    port == search->port)
		search->holder = caller_of_object(search->device, id);
}

static const char *port_in_use(const struct call *call, struct cause *cause)
{
	const struct caller *last = id_map_get(&call->devices->port_holders, key_of_port(call));
	struct holder_search search = { .port = call_source_port(call->raw) };
	const struct caller *holder = &search.holder;

	for_each_device(device, call->kernel) {
		search.device = device;
		dump_each(&(struct dump){ &cm_id_kind, .device = device }, take_if_holder, &search);
	}
	if (!*holder->comm && last)
		holder = last;
	if (!search.port)
		return NULL;
	if (!*holder->comm)
		return CAUSE("Port %u is in use.", search.port);
	if (!holder->pid)
		return CAUSE("Port %u is in use by the kernel's %s.", search.port, holder->comm);
	return CAUSE("Port %u is in use by pid %u (%s)%s%s.", search.port, holder->pid,
		     holder->comm, *holder->job ? " of job " : "", holder->job);
}

static const char *privileged_port(const struct call *call, struct cause *cause)
{
	uint16_t port = call_source_port(call->raw);

	return port && port < FIRST_PUBLIC_PORT ?
		       CAUSE("Port %u is below 1024, and takes CAP_NET_BIND_SERVICE.", port) :
		       NULL;
}

static const char *unusable_source(const struct call *call, struct cause *cause)
{
	char source[ADDRESS_TEXT_SIZE], netdev[IF_NAMESIZE];
	struct route_query query;

	if (!call->is_in_callers_netns || !resolution_query(call->raw, &query) ||
	    !route_has_source(&query))
		return NULL;
	gid_text(source, query.source);
	if (!if_indextoname(query.netdev_index, netdev))
		return CAUSE("No interface has the address %s.", source);
	return call->device || call->raw->verb != VERB_BIND_ADDR ?
		       NULL :
		       CAUSE("%s is on %s, which has no RDMA device.", source, netdev);
}

static const char *unresolved_address(const struct call *call, struct cause *cause)
{
	struct route_query query;

	return call->is_in_callers_netns && resolution_query(call->raw, &query) ?
		       out_of_reach(call, &query, cause) :
		       NULL;
}

#define BINDS (VERB(BIND_ADDR) | VERB(RESOLVE_ADDR))

const struct verb_cause cm_causes[] = {
	{ BINDS | VERB(LISTEN), { EADDRINUSE }, port_in_use },
	{ BINDS, { EACCES }, privileged_port },
	{ BINDS, { ENODEV, EADDRNOTAVAIL }, unusable_source },
	{ VERB(RESOLVE_ADDR),
	  { ETIMEDOUT, ENETUNREACH, EHOSTUNREACH, ENODEV },
	  unresolved_address },
	{ 0 },
};
