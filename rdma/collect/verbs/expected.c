// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <infiniband/verbs.h>
#include <unistd.h>

#include "collect/verbs/call.h"
#include "collect/verbs/expected.h"
#include "kernel/ucma.h"

/* Older headers lack it. */
#define ACCESS_RELAXED_ORDERING (1 << 20)

#define UCX_DEVICE_MEMORY 4096

/* NCCL, UCX and libfabric take EBADF for support. A real buffer is longer, or has an address. */
static bool tests_dmabuf(const struct verb_call *call)
{
	return call->verb == VERB_REG_DMABUF_MR && call->mr.descriptor == -1 && !call->mr.address &&
	       call->mr.length <= (uint64_t)getpagesize();
}

/* UCX does without relaxed ordering if it cannot have it for all memory. */
static bool tests_implicit_odp(const struct verb_call *call)
{
	const uint32_t access = IBV_ACCESS_ON_DEMAND | ACCESS_RELAXED_ORDERING;

	return call->verb == VERB_REG_MR && !call->mr.address && call->mr.length == UINT64_MAX &&
	       (call->mr.access & access) == access;
}

/* libfabric bisects, with QPs of one request that it destroys at once. It may end on a failure. */
static bool searches_inline_size(const struct verb_call *call)
{
	return call->verb == VERB_CREATE_QP && call->error == EINVAL && call->follows_unused_qp &&
	       call->caps.max_inline_data && call->caps.max_send_wr == 1 &&
	       call->caps.max_recv_wr <= 1;
}

/* Pinning gives up only for a fatal signal. */
static bool is_being_killed(const struct verb_call *call)
{
	return call->error == EINTR && is_registration(call);
}

/* libfabric, UCX and Open MPI bind to each address of the node, and want no port yet. */
static bool tests_address(const struct verb_call *call)
{
	return call->verb == VERB_BIND_ADDR && call->error != EADDRINUSE && !call_source_port(call);
}

static bool is_own_probe(const struct verb_call *call)
{
	return is_of_cm(call) && ucma_is_own_address(call->cm.destination);
}

static bool tests_feature(const struct verb_call *call)
{
	return call->verb > VERB_CREATE_COMP_CHANNEL && !is_of_cm(call) &&
	       call->error == EOPNOTSUPP;
}

/* Each UCX worker takes a little, until the adapter has none left. */
static bool does_without_device_memory(const struct verb_call *call)
{
	return call->verb == VERB_ALLOC_DM && call->mr.length <= UCX_DEVICE_MEMORY;
}

const char *expected_by_itself(const struct verb_call *call)
{
	static const struct {
		bool (*fits)(const struct verb_call *call);
		const char *purpose;
	} tests[] = {
		{ tests_dmabuf, "The library is testing for dma-buf support." },
		{ tests_implicit_odp,
		  "The library is testing for relaxed ordering with on-demand paging." },
		{ searches_inline_size, "The library is searching for the largest inline size." },
		{ tests_address, "The library is testing whether the address has an RDMA device." },
		{ is_own_probe, "rdma link check is probing." },
		{ tests_feature, "The library is testing for support." },
		{ does_without_device_memory,
		  "The library does without the adapter's own memory." },
		{ is_being_killed, "The process was being killed." },
	};

	for (size_t i = 0; call->error && i < ARRAY_SIZE(tests); i++)
		if (tests[i].fits(call))
			return tests[i].purpose;
	return NULL;
}

/*
 * Providers open a device with fewer features, and libraries make a QP with fewer
 * flags or less inline data. UCX picks numbers for memory keys until one is free,
 * and servers do so with ports.
 */
bool may_be_retried(const struct verb_call *call)
{
	switch (call->error ? call->verb : VERB_NONE) {
	case VERB_OPEN_DEVICE:
		return true;
	case VERB_BIND_ADDR:
		return call->error == EADDRINUSE;
	case VERB_CREATE_QP:
		return !call->is_devx && (call->error == EINVAL || call->error == EOPNOTSUPP);
	case VERB_DEVX_CREATE:
		return devx_opcode(call->devx.command) == DEVX_CREATE_MKEY &&
		       devx_number(call->devx.command);
	default:
		return false;
	}
}

bool is_retry(const struct verb_call *failed, const struct verb_call *next)
{
	return next->verb == failed->verb && next->node == failed->node &&
	       next->qp.type == failed->qp.type &&
	       (!next->is_devx ||
		devx_opcode(next->devx.command) == devx_opcode(failed->devx.command));
}
