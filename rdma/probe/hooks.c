// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "out/diag.h"
#include "sys/kernel_version.h"
#include "probe/hooks.h"
#include "probe/libbpf.h"

enum hook_kind {
	RAW_TRACEPOINT,
	STAND_IN, /* a second program on a raw tracepoint */
	TRACEPOINT,
	ENTRY,
	RETURN,
};

#define NO_DESTINATIONS "the destinations of sent MADs will show as '?'"
#define NO_REFUSED_SENDS "sends that the driver refuses outright will not show"
#define NO_REFUSED_SEGMENTS "RMPP segments that the driver refuses will not show"

/*
 * In attaching order: destinations must be known before the first send shows.
 * Several modules have a send_handler, so probes name theirs.
 */
static const struct hook {
	const char *program;
	enum hook_kind kind;
	const char *module;
	const char *point;
	const char *without_it; /* NULL if there is no capture without it */
} hooks[] = {
	{ "queried", RETURN, "ib_core", "rdma_query_ah", NO_DESTINATIONS },
	{ "querying", ENTRY, "ib_core", "rdma_query_ah", NO_DESTINATIONS },
	{ "provoke_query", TRACEPOINT, NULL, "ib_mad_ib_send_mad", NO_DESTINATIONS },
	{ "provoke_query", TRACEPOINT, NULL, "ib_mad_send_done_resend", NO_DESTINATIONS },
	{ "agent_created", RAW_TRACEPOINT, NULL, "ib_mad_create_agent", NULL },
	{ "posting", ENTRY, "ib_core", "ib_post_send_mad", NO_REFUSED_SENDS },
	{ "posted", RETURN, "ib_core", "ib_post_send_mad", NO_REFUSED_SENDS },
	{ "posting_segment", ENTRY, "ib_core", "send_next_seg", NO_REFUSED_SEGMENTS },
	{ "posted", RETURN, "ib_core", "send_next_seg", NO_REFUSED_SEGMENTS },
	{ "send_handled", ENTRY, "ib_core", "send_handler",
	  "timeouts of the kernel's SA queries will not show" },
	{ "send_handled", ENTRY, "ib_cm", "cm_send_handler", "CM timeouts will not show" },
	{ "send_handled", ENTRY, "ib_umad", "send_handler",
	  "timeouts of programs' requests will not show" },
	{ "receive_handled", ENTRY, "ib_umad", "recv_handler",
	  "replies to local SMPs will not show" },
	{ "sent", RAW_TRACEPOINT, NULL, "ib_mad_send_done_handler", NULL },
	{ "sent_stand_in", STAND_IN, NULL, "ib_mad_send_done_handler", NULL },
	{ "received", RAW_TRACEPOINT, NULL, "ib_mad_recv_done_handler", NULL },
	{ "received_stand_in", STAND_IN, NULL, "ib_mad_recv_done_handler", NULL },
};

static struct bpf_object *programs;

static struct attachment {
	struct bpf_link *link;
	ino_t module_instance;
} attachments[ARRAY_SIZE(hooks)];

/* Differs each time the module is loaded, and is 0 while it is not. */
static ino_t module_instance(const char *module)
{
	struct stat status;
	char path[64];

	snprintf(path, sizeof(path), "/sys/module/%s", module);
	return stat(path, &status) ? 0 : status.st_ino;
}

static struct bpf_link *attach(const struct hook *hook)
{
	struct bpf_program *program = libbpf.bpf_object__find_program_by_name(programs,
									      hook->program);
	struct bpf_link *link;
	char symbol[64];

	if (hook->kind == RAW_TRACEPOINT || hook->kind == STAND_IN)
		return libbpf.bpf_program__attach_raw_tracepoint(program, hook->point);
	if (hook->kind == TRACEPOINT)
		return libbpf.bpf_program__attach_tracepoint(program, "ib_mad", hook->point);

	snprintf(symbol, sizeof(symbol), "%s:%s", hook->module, hook->point);
	link = libbpf.bpf_program__attach_kprobe(program, hook->kind == RETURN, symbol);
	/* Code that is built into the kernel belongs to no module. */
	if (!link && errno == ENOENT)
		link = libbpf.bpf_program__attach_kprobe(program, hook->kind == RETURN,
							 hook->point);
	return link;
}

static int attach_or_explain(size_t index)
{
	const struct hook *hook = &hooks[index];
	static const char *last_warning;

	attachments[index].link = attach(hook);
	if (attachments[index].link)
		return 0;
	if (!hook->without_it)
		return fail(
			"Cannot attach to the tracepoint %s: %s. eBPF capture needs a kernel with "
			"CONFIG_BPF_EVENTS.",
			hook->point, strerror(errno));

	if (!last_warning || strcmp(last_warning, hook->without_it) != 0)
		notice("Warning: %s. Cannot attach to %s: %s.%s", hook->without_it, hook->point,
		       strerror(errno),
		       hook->kind == TRACEPOINT ? " Mount tracefs on /sys/kernel/tracing." : "");
	last_warning = hook->without_it;
	return 0;
}

static void follow_module(size_t index)
{
	struct attachment *attachment = &attachments[index];
	ino_t instance = module_instance(hooks[index].module);

	if (instance == attachment->module_instance)
		return;
	libbpf.bpf_link__destroy(attachment->link);
	*attachment = (struct attachment){ .module_instance = instance };
	if (instance)
		attach_or_explain(index);
}

/* Tracepoints cannot be preempted in Linux 6.12, and can in 7.3. */
bool hooks_need_stand_ins(void)
{
	return kernel_is_at_least(6, 13);
}

int hooks_attach(struct bpf_object *object)
{
	programs = object;
	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++) {
		if (hooks[i].kind == STAND_IN && !hooks_need_stand_ins())
			continue;
		if (hooks[i].module)
			follow_module(i);
		else if (attach_or_explain(i))
			return -1;
	}
	return 0;
}

void hooks_follow_modules(void)
{
	for (size_t i = 0; programs && i < ARRAY_SIZE(hooks); i++)
		if (hooks[i].module)
			follow_module(i);
}

void hooks_detach(void)
{
	for (size_t i = ARRAY_SIZE(hooks); i--;) {
		libbpf.bpf_link__destroy(attachments[i].link);
		attachments[i] = (struct attachment){ 0 };
	}
	programs = NULL;
}
