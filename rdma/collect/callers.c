// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/callers.h"
#include "kernel/owners.h"
#include "kernel/schema.h"
#include "sys/loop.h"
#include "sys/netns.h"
#include "sys/process.h"

#define KEPT_NS (60 * NS_PER_SECOND)

struct known_caller {
	struct caller caller;
	uint64_t seen_ns;
	char cgroup[];
};

static bool is_recent(void *known, void *callers)
{
	return ((struct known_caller *)known)->seen_ns + KEPT_NS >
	       ((struct callers *)callers)->swept_ns;
}

/* The last of the @length bytes of names is the root's, which is empty. */
static void join_backwards(char *path, const char *names, size_t length)
{
	while (length) {
		const char *name = memrchr(names, '\0', length - 1);

		name = name ? name + 1 : names;
		if (*name)
			path += sprintf(path, "/%.*s", (int)(names + length - 1 - name), name);
		length = name - names;
	}
}

void callers_take(struct callers *callers, const struct verb_caller *news, size_t size)
{
	size_t length = size - offsetof(struct verb_caller, cgroup);
	struct known_caller *known = zeroed(sizeof(*known) + length + 1);

	known->caller = (struct caller){ news->pid, .netns = news->netns };
	known->seen_ns = clock_ns(CLOCK_MONOTONIC);
	memcpy(known->caller.comm, news->comm, sizeof(news->comm));
	join_backwards(known->cgroup, news->cgroup, length);
	job_of_cgroup(known->caller.job, known->cgroup);
	free(id_map_get(&callers->by_pid, news->pid));
	id_map_set(&callers->by_pid, news->pid, known);
	if (known->seen_ns > callers->swept_ns + KEPT_NS) {
		callers->swept_ns = known->seen_ns;
		id_map_keep(&callers->by_pid, is_recent, callers, free);
	}
}

void callers_free(struct callers *callers)
{
	id_map_free(&callers->by_pid, free);
}

static struct caller caller_from_proc(uint32_t pid)
{
	struct process_name name = process_name(pid);
	struct caller caller = { .pid = pid };

	if (name.is_known) {
		caller.netns = netns_of_process(pid);
		snprintf(caller.comm, sizeof(caller.comm), "%.15s", name.text);
		job_of_process(caller.job, pid);
	}
	return caller;
}

struct caller caller_of_object(const struct device *device, const struct attrs *object)
{
	struct caller caller = { 0 };

	snprintf(caller.comm, sizeof(caller.comm), "%s",
		 attrs_string(object, ATTR(RES_KERN_NAME)) ?: "");
	return *caller.comm ? caller : caller_from_proc(object_process(device, object));
}

struct caller callers_find(const struct callers *callers, uint32_t pid)
{
	const struct known_caller *known = id_map_get(&callers->by_pid, pid);

	if (known && known->seen_ns + 2 * KEPT_NS > clock_ns(CLOCK_MONOTONIC))
		return known->caller;
	/* The probes' pids are those of the first namespace. */
	return sees_every_process() ? caller_from_proc(pid) : (struct caller){ .pid = pid };
}

void event_set_caller(struct event *event, const struct caller *caller)
{
	event->pid = caller->pid;
	event->comm = caller->pid && *caller->comm ? caller->comm : NULL;
	event->job = *caller->job ? caller->job : NULL;
}

const char *callers_cgroup(const struct callers *callers, uint32_t pid)
{
	const struct known_caller *known = id_map_get(&callers->by_pid, pid);

	return known ? known->cgroup : NULL;
}

struct visit {
	void (*run)(struct kernel *kernel, void *context);
	void *context;
	int err;
};

static void visit_with_own_kernel(void *context)
{
	struct kernel *kernel = zeroed(sizeof(*kernel));
	struct visit *visit = context;

	visit->err = devices_read(kernel);
	if (!visit->err)
		visit->run(kernel, visit->context);
	kernel_drop_caches(kernel);
	netlink_close(&kernel->socket);
	free(kernel);
}

int caller_run_in_netns(const struct caller *caller, struct kernel *own,
			void (*run)(struct kernel *kernel, void *context), void *context)
{
	struct visit visit = { run, context, 0 };

	if (!caller->netns || caller->netns == netns_of_process(0)) {
		run(own, context);
		return 0;
	}
	return netns_run_in_inode(caller->netns, caller->pid, visit_with_own_kernel, &visit) ?:
		       visit.err;
}
