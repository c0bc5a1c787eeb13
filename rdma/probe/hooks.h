/* SPDX-License-Identifier: GPL-2.0-only */
/* What the loader and the attaching share. */
#ifndef PROBE_HOOKS_H
#define PROBE_HOOKS_H

#include <sys/types.h>

#include "probe/kprobes.h"
#include "probe/probes.h"

struct probes {
	const struct probe_set *set;
	struct bpf_object *object;
	struct attachment {
		struct bpf_link *link;
		ino_t module_instance;
		bool is_unneeded;
	} * attachments;
	struct kprobes kprobes; /* its cleanup_pid is 0 until one is defined */
	const char *last_warning;
	struct ring_buffer *ring;
	sample_handler *handler;
	void *context;
};

int hooks_attach(struct probes *probes, char reason[PROBE_REASON_SIZE]);

#endif
