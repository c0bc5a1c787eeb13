// SPDX-License-Identifier: GPL-2.0-only
/* Takes the place of the loader in a build that has no libbpf or no clang. */
#include <stdio.h>
#include <stdlib.h>

#include "probe/hooks.h"
#include "probe/members.h"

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

bool members_find(const struct member *members, size_t count, uint32_t *offsets,
		  char reason[PROBE_REASON_SIZE])
{
	return probes_open(NULL, NULL, reason);
}

/* Nothing can call these, since nothing is ever open. */
#define UNREACHABLE(declaration) \
	declaration              \
	{                        \
		abort();         \
	}
/* clang-format off */
UNREACHABLE(void probes_close(struct probes *probes))
UNREACHABLE(bool probes_have_helper(unsigned int helper))
UNREACHABLE(int probes_fd(const struct probes *probes))
UNREACHABLE(int probes_read(struct probes *probes, sample_handler *handler, void *context))
UNREACHABLE(int probes_get_control(const struct probes *probes, void *control))
UNREACHABLE(int probes_set_control(const struct probes *probes, const void *control))
UNREACHABLE(int probes_iterate(const struct probes *probes, const char *program))
UNREACHABLE(int probes_run(const struct probes *probes, const char *program,
			   const uint64_t *arguments, size_t size, uint32_t *result))
UNREACHABLE(void probes_follow_modules(struct probes *probes))
UNREACHABLE(void probes_detach(struct probes *probes))
UNREACHABLE(uint64_t probes_times_skipped(const struct probes *probes, const char *program))
/* clang-format on */

/* NOLINTEND(misc-unused-parameters) */
