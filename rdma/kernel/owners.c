// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/each_object.h"
#include "kernel/holders.h"
#include "kernel/owners.h"
#include "kernel/schema.h"
#include "sys/job.h"
#include "sys/privilege.h"
#include "sys/process.h"

enum cache_key {
	THREAD,
	CONTEXT_OF_PD,
	CONTEXT,
	ORPHANS,
};

static uint64_t key_of(enum cache_key what, uint32_t device_index, uint32_t id)
{
	return (uint64_t)what << 62 | (uint64_t)device_index << 32 | id;
}

static const uint32_t *cached(struct kernel *kernel, uint64_t key)
{
	return id_map_get(&kernel->owners, key);
}

static uint32_t cache(struct kernel *kernel, uint64_t key, uint32_t number)
{
	free(id_map_get(&kernel->owners, key));
	id_map_set(&kernel->owners, key, copy_of(&number, sizeof(number)));
	return number;
}

uint32_t thread_process(struct kernel *kernel, uint32_t thread)
{
	const uint32_t *known = cached(kernel, key_of(THREAD, 0, thread));

	return known ? *known : cache(kernel, key_of(THREAD, 0, thread), process_of_thread(thread));
}

const char *process_job(struct kernel *kernel, uint32_t pid)
{
	char *job = id_map_get(&kernel->jobs, pid);

	if (!job) {
		job = zeroed(JOB_NAME_SIZE);
		job_of_process(job, pid);
		id_map_set(&kernel->jobs, pid, job);
	}
	return *job ? job : NULL;
}

struct elimination {
	const struct device *device;
	struct verbs_node node;
	struct id_map named; /* the processes that a context names */
	size_t orphans, holders, unnamed_holders;
	uint32_t holder, unnamed_holder;
};

static void note_context(const struct attrs *context, const struct counter_qps *qps __maybe_unused,
			 void *state)
{
	struct elimination *search = state;
	uint32_t thread = attrs_uint(context, ATTR(RES_PID));

	if (thread)
		id_map_set(&search->named, thread_process(search->device->kernel, thread), search);
	search->orphans += !thread;
}

static void note_holder(uint32_t pid, void *state)
{
	struct elimination *search = state;

	if (!process_holds_node(pid, &search->node))
		return;
	search->holders++;
	search->holder = pid;
	if (!id_map_get(&search->named, pid)) {
		search->unnamed_holders++;
		search->unnamed_holder = pid;
	}
}

/* The process that has the device open, if only one can have the contexts without a thread. */
static uint32_t process_of_orphans(const struct device *device)
{
	struct elimination search = { .device = device };
	uint64_t key = key_of(ORPHANS, device->index, 0);
	const uint32_t *known = cached(device->kernel, key);
	int err;

	/* Where some holders are hidden, the one that shows need not be it. */
	if (known || !sees_every_process() || !has_capability(CAP_SYS_PTRACE))
		return known ? *known : 0;
	err = verbs_node_of(device, &search.node) ?:
		      dump_each(&(struct dump){ .kind = &ctx_kind, .device = device }, note_context,
				&search);
	if (err)
		device->kernel->owner_error = err;
	else
		process_for_each(note_holder, &search);
	id_map_free(&search.named, NULL);
	if (search.holders != 1)
		search.holder = search.unnamed_holders == 1 && search.orphans == 1 ?
					search.unnamed_holder :
					0;
	return cache(device->kernel, key, search.holder);
}

/* False if it cannot be had. */
static bool look_up(const struct device *device, const struct object_kind *kind, uint32_t id,
		    struct attrs *reply)
{
	int err = object_get(device, 0, kind, id, reply);

	if (err && err != -ENOENT && !(err == -EINVAL && kernel_lacks_kind(device, kind)))
		device->kernel->owner_error = err;
	return !err;
}

static uint32_t process_of_context(const struct device *device, uint32_t id)
{
	uint64_t key = key_of(CONTEXT, device->index, id);
	const uint32_t *known = cached(device->kernel, key);
	struct attrs context;
	uint32_t thread;

	if (known || !look_up(device, &ctx_kind, id, &context))
		return known ? *known : cache(device->kernel, key, 0);
	thread = attrs_uint(&context, ATTR(RES_PID));
	return cache(device->kernel, key,
		     thread ? thread_process(device->kernel, thread) : process_of_orphans(device));
}

void context_offer_process(const struct device *device, uint32_t context, uint32_t pid)
{
	if (!process_of_context(device, context))
		cache(device->kernel, key_of(CONTEXT, device->index, context), pid);
}

static uint32_t context_of_pd(const struct device *device, uint32_t id)
{
	uint64_t key = key_of(CONTEXT_OF_PD, device->index, id);
	const uint32_t *known = cached(device->kernel, key);
	uint32_t context, thread;
	struct attrs pd;

	if (known || !look_up(device, &pd_kind, id, &pd) || !attrs_get(&pd, ATTR(RES_CTXN)))
		return known ? *known : cache(device->kernel, key, NO_CONTEXT);
	context = attrs_uint(&pd, ATTR(RES_CTXN));
	thread = attrs_uint(&pd, ATTR(RES_PID));
	/* The PD's thread may have outlived the context's. */
	if (thread)
		context_offer_process(device, context, thread_process(device->kernel, thread));
	return cache(device->kernel, key, context);
}

uint32_t object_context(const struct device *device, const struct attrs *object)
{
	if (attrs_get(object, ATTR(RES_CTXN)))
		return attrs_uint(object, ATTR(RES_CTXN));
	return attrs_get(object, ATTR(RES_PDN)) ?
		       context_of_pd(device, attrs_uint(object, ATTR(RES_PDN))) :
		       NO_CONTEXT;
}

uint32_t object_process(const struct device *device, const struct attrs *object)
{
	uint32_t context;

	if (attrs_uint(object, ATTR(RES_PID)))
		return thread_process(device->kernel, attrs_uint(object, ATTR(RES_PID)));
	context = attrs_get(object, ATTR(RES_KERN_NAME)) ? NO_CONTEXT :
							   object_context(device, object);
	return context == NO_CONTEXT ? 0 : process_of_context(device, context);
}
