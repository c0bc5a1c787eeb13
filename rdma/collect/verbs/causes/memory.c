// SPDX-License-Identifier: GPL-2.0-only
/* Memory that cannot be pinned or registered. */
#include <errno.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "collect/verbs/causes/causes.h"
#include "sys/module.h"
#include "sys/process.h"

static const char *past_memlock_limit(const struct call *call, struct cause *cause)
{
	const struct verb_call *raw = call->raw;
	uint64_t page = getpagesize(), pinned = raw->pinning.pinned_pages * page, asked;
	struct pinning wanted = raw->pinning;

	if (is_registration(raw))
		wanted = (struct pinning){ raw->mr.address, .length = raw->mr.length };
	/* If the probe has not seen a queue's buffer, that is a page at least. */
	asked = (wanted.address % page + (wanted.length ?: 1) + page - 1) / page * page;
	if (raw->is_devx || raw->may_pin_any || raw->memlock_limit == RLIM_INFINITY ||
	    (raw->verb == VERB_REG_MR && raw->mr.access & IBV_ACCESS_ON_DEMAND) ||
	    (raw->error == EPERM ? raw->memlock_limit != 0 : pinned + asked <= raw->memlock_limit))
		return NULL;
	return CAUSE("The memlock limit of %" PRIu64 " KiB has no room for %s%" PRIu64
		     " KiB more, with %" PRIu64 " KiB pinned already; raise 'ulimit -l'.",
		     (uint64_t)raw->memlock_limit >> 10, wanted.length ? "" : "even ", asked >> 10,
		     pinned >> 10);
}

/* For kernels whose probes cannot look. The map may have changed, so it counts only if they saw nothing else. */
static enum mapping ask_proc(const struct verb_call *raw, uint64_t *address)
{
	static const enum mapping mappings[] = {
		[MAPPING_IS_FINE] = MAPPING_IS_USABLE,
		[MAPPING_ABSENT] = MAPPING_IS_ABSENT,
		[MAPPING_NO_ACCESS] = MAPPING_HAS_NO_ACCESS,
		[MAPPING_READ_ONLY] = MAPPING_IS_READ_ONLY,
	};
	bool writes = raw->mr.access & (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE |
					IBV_ACCESS_REMOTE_ATOMIC | IBV_ACCESS_MW_BIND);
	uint64_t found = raw->mr.address;
	enum mapping mapping =
		mappings[process_check_range(raw->pid, &found, raw->mr.length, writes)];

	if (!mapping || (raw->mr.mapping && mapping != MAPPING_IS_USABLE && found != *address))
		return raw->mr.mapping;
	*address = found;
	return mapping;
}

static bool lacks_peer_memory(void)
{
	return module_instance("nvidia") && !module_instance("nvidia_peermem") &&
	       !module_instance("nv_peer_mem");
}

static const char *bad_address(const struct call *call, struct cause *cause)
{
	uint64_t address = call->raw->mr.fault;
	enum mapping mapping = call->raw->mr.mapping;

	if ((mapping == MAPPING_NOT_SEEN || mapping == MAPPING_IS_UNREADABLE) &&
	    sees_every_process())
		mapping = ask_proc(call->raw, &address);
	switch (mapping) {
	case MAPPING_IS_UNREADABLE:
		return CAUSE("The address %#" PRIx64
			     " is not mapped, or not with the access that was asked for.",
			     address);
	case MAPPING_IS_ABSENT:
		return CAUSE("The address %#" PRIx64 " is not mapped.", address);
	case MAPPING_HAS_NO_ACCESS:
		return CAUSE("The address %#" PRIx64
			     " is mapped without any access, as a GPU's memory is%s.",
			     address,
			     lacks_peer_memory() ? ", and nvidia_peermem is not loaded" : "");
	case MAPPING_IS_READ_ONLY:
		return CAUSE("The address %#" PRIx64
			     " is mapped read-only, and write access was asked for.",
			     address);
	case MAPPING_IS_OF_DEVICE:
		return CAUSE(
			"The address %#" PRIx64
			" is a device's memory, which cannot be pinned; register it as a dma-buf, or load the device's module for peer memory.",
			address);
	case MAPPING_IS_OF_SHARED_FILE:
		return CAUSE(
			"The address %#" PRIx64
			" is a shared mapping of a file, which cannot stay pinned for writing; use tmpfs or hugetlbfs, or on-demand paging.",
			address);
	default:
		return NULL;
	}
}

static const char *bad_access(const struct call *call, struct cause *cause)
{
	uint32_t access = call->raw->mr.access;

	return access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC) &&
			       !(access & IBV_ACCESS_LOCAL_WRITE) ?
		       CAUSE("Remote write and atomic access need local write access too.") :
		       NULL;
}

static const char *bad_dmabuf(const struct call *call, struct cause *cause)
{
	if (call->raw->error == EOPNOTSUPP)
		return CAUSE("The driver of %s, or this kernel, cannot register this dma-buf.",
			     call->link.name);
	return CAUSE("The dma-buf's descriptor, %d, is not open.", call->raw->mr.descriptor);
}

static const char *no_device_memory(const struct call *call, struct cause *cause)
{
	return CAUSE("The adapter's own memory has no room for %" PRIu64 " bytes more.",
		     (uint64_t)call->raw->mr.length);
}

#define REGISTRATIONS (VERB(REG_MR) | VERB(REG_UMEM))

const struct verb_cause memory_causes[] = {
	{ REGISTRATIONS | VERB(CREATE_CQ) | VERB(CREATE_SRQ) | VERB(CREATE_QP),
	  { ENOMEM, EPERM },
	  past_memlock_limit },
	{ REGISTRATIONS, { EFAULT }, bad_address },
	{ REGISTRATIONS | VERB(REG_DMABUF_MR), { EINVAL }, bad_access },
	{ VERB(REG_DMABUF_MR), { EBADF, EOPNOTSUPP }, bad_dmabuf },
	{ VERB(ALLOC_DM), { ENOMEM }, no_device_memory },
	{ 0 },
};
