// SPDX-License-Identifier: GPL-2.0-only
/* Takes the place of the loader in a build that has no libbpf or no clang. */
#include <stdio.h>
#include <stdlib.h>

#include "probe/hooks.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

struct probes *probes_open(const struct probe_set *set, const void *control,
			   char reason[PROBE_REASON_SIZE])
{
	snprintf(
		reason, PROBE_REASON_SIZE,
		"this rdma was built without eBPF capture. Install libbpf and clang, then configure and build it again");
	return NULL;
}

/* Nothing can call these, since nothing is ever open. */
#define UNREACHABLE(declaration) \
	declaration              \
	{                        \
		abort();         \
	}
/* clang-format off */
UNREACHABLE(void probes_close(struct probes *probes))
UNREACHABLE(int probes_fd(const struct probes *probes))
UNREACHABLE(int probes_read(struct probes *probes, sample_handler *handler, void *context))
UNREACHABLE(int probes_get_control(const struct probes *probes, void *control))
UNREACHABLE(int probes_set_control(const struct probes *probes, const void *control))
UNREACHABLE(void probes_follow_modules(struct probes *probes))
UNREACHABLE(void probes_detach(struct probes *probes))
UNREACHABLE(uint64_t probes_times_skipped(const struct probes *probes, const char *program))
/* clang-format on */

/* NOLINTEND(misc-unused-parameters) */
