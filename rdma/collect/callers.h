/* SPDX-License-Identifier: GPL-2.0-only */
/* Who a process is, kept from the time of its call, since it may be gone when that is read. */
#ifndef COLLECT_CALLERS_H
#define COLLECT_CALLERS_H

#include "event/event.h"
#include "probe/bpf/verbs.h"
#include "sys/job.h"

struct caller {
	uint32_t pid;			   /* 0 for the kernel, whose module is then the name */
	uint32_t netns;			   /* its inode; 0 if that is not known */
	char comm[32], job[JOB_NAME_SIZE]; /* "" likewise */
};

/* All zero, it is empty. */
struct callers {
	struct id_map by_pid;
	uint64_t swept_ns;
};

void callers_take(struct callers *callers, const struct verb_caller *news, size_t size);
void callers_free(struct callers *callers);

/* As the probes have seen it in the last minutes, or else as /proc tells. */
struct caller callers_find(const struct callers *callers, uint32_t pid);

/* Of an object in a listing. */
struct caller caller_of_object(const struct device *device, const struct attrs *object);

/* The event points into @caller. */
void event_set_caller(struct event *event, const struct caller *caller);

/* NULL unless the probes have seen it. */
const char *callers_cgroup(const struct callers *callers, uint32_t pid);

/*
 * Calls @run where the caller was: with its interfaces, routes and sysfs, and a @kernel that has
 * its devices. Returns 0, or a negative errno without calling.
 */
int caller_run_in_netns(const struct caller *caller, struct kernel *own,
			void (*run)(struct kernel *kernel, void *context), void *context);

#endif
