// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "print/diag.h"
#include "probe/hooks.h"
#include "probe/libbpf.h"
#include "probe/load_failure.h"
#include "probe/tracefs.h"
#include "sys/kallsyms.h"
#include "sys/module.h"

/* More than a node has ranks. */
#define MOST_SLEEPING_CALLS 1024

/*
 * A return probe that perf makes follows only two calls for each CPU, or ten. Only tracefs
 * can ask for more.
 */
static struct bpf_link *attach_through_tracefs(struct probes *probes, const struct hook *hook,
					       struct bpf_program *program)
{
	const struct kprobe kprobe = { hook->module, hook->point, .is_return = true };
	char event[KPROBE_EVENT_SIZE], *name = event;
	const char *system;

	probes->kprobes.most_calls = MOST_SLEEPING_CALLS;
	if (!tracefs_path() ||
	    (probes->kprobes.cleanup_pid <= 0 && kprobes_begin(&probes->kprobes)) ||
	    kprobes_define(&probes->kprobes, &kprobe, event))
		return NULL;
	system = strsep(&name, "/");
	return libbpf.bpf_program__attach_tracepoint(program, system, name);
}

static struct bpf_link *attach(struct probes *probes, const struct hook *hook)
{
	struct bpf_program *program = libbpf.bpf_object__find_program_by_name(probes->object,
									      hook->program);
	LIBBPF_OPTS(bpf_kprobe_opts, options, .retprobe = hook->kind != ENTRY);
	struct bpf_link *link;
	uint64_t address = 0;
	char symbol[64];

	if (hook->kind == RAW_TRACEPOINT)
		return libbpf.bpf_program__attach_raw_tracepoint(program, hook->point);
	if (hook->kind == TRACEPOINT)
		return libbpf.bpf_program__attach_tracepoint(program, hook->module, hook->point);

	snprintf(symbol, sizeof(symbol), "%s:%s", hook->module, hook->point);
	link = hook->kind == SLOW_RETURN ? attach_through_tracefs(probes, hook, program) : NULL;
	link = link ?: libbpf.bpf_program__attach_kprobe_opts(program, symbol, &options);
	if (link || errno != ENOENT)
		return link;
	/* Some kernels refuse that form, and code that is built in belongs to no module. */
	kallsyms_find(hook->module, hook->point, &address);
	options.offset = address;
	return libbpf.bpf_program__attach_kprobe_opts(program, address ? NULL : hook->point,
						      &options);
}

/* Returns false if the hook is essential and cannot be had; errno says why. */
static bool attach_or_warn(struct probes *probes, size_t index)
{
	const struct hook *hook = &probes->set->hooks[index];

	probes->attachments[index].link = attach(probes, hook);
	if (!probes->attachments[index].link && hook->new_point)
		probes->attachments[index].link =
			attach(probes, &(struct hook){ hook->program, hook->kind,
						       .module = hook->new_module,
						       .point = hook->new_point });
	/* Running out of files is no reason to carry on with less. */
	if (probes->attachments[index].link || !hook->without_it || errno == EMFILE)
		return probes->attachments[index].link;

	if (!probes->last_warning || strcmp(probes->last_warning, hook->without_it) != 0)
		notice("Warning: %s. Cannot attach to %s: %s.%s", hook->without_it, hook->point,
		       strerror(errno),
		       hook->kind == TRACEPOINT && !tracefs_path() ?
			       " Mount tracefs on /sys/kernel/tracing." :
			       "");
	probes->last_warning = hook->without_it;
	return true;
}

static bool is_on_function(const struct hook *hook)
{
	return hook->kind != RAW_TRACEPOINT && hook->kind != TRACEPOINT;
}

static bool follow_module(struct probes *probes, size_t index)
{
	struct attachment *attachment = &probes->attachments[index];
	ino_t instance = module_instance(probes->set->hooks[index].module);

	if (instance == attachment->module_instance)
		return true;
	libbpf.bpf_link__destroy(attachment->link);
	*attachment = (struct attachment){ .module_instance = instance };
	return !instance || attach_or_warn(probes, index);
}

int hooks_attach(struct probes *probes, char reason[PROBE_REASON_SIZE])
{
	char cause[PROBE_REASON_SIZE];

	probes->attachments = zeroed(probes->set->hook_count * sizeof(*probes->attachments));
	for (size_t i = 0; i < probes->set->hook_count; i++) {
		const struct hook *hook = &probes->set->hooks[i];

		probes->attachments[i].is_unneeded = hook->is_needed && !hook->is_needed();
		if (probes->attachments[i].is_unneeded ||
		    (is_on_function(hook) ? follow_module(probes, i) : attach_or_warn(probes, i)))
			continue;
		load_failure_explain(errno, cause);
		snprintf(reason, PROBE_REASON_SIZE, "cannot attach to %.64s: %.224s", hook->point,
			 cause);
		return -1;
	}
	return 0;
}

void probes_follow_modules(struct probes *probes)
{
	for (size_t i = 0; probes->attachments && i < probes->set->hook_count; i++)
		if (is_on_function(&probes->set->hooks[i]) && !probes->attachments[i].is_unneeded)
			follow_module(probes, i);
}

void probes_detach(struct probes *probes)
{
	for (size_t i = probes->set->hook_count; probes->attachments && i--;)
		libbpf.bpf_link__destroy(probes->attachments[i].link);
	free(probes->attachments);
	probes->attachments = NULL;
	if (probes->kprobes.cleanup_pid > 0)
		kprobes_end(&probes->kprobes);
	probes->kprobes.cleanup_pid = 0;
}
