// SPDX-License-Identifier: GPL-2.0-only
/* Stands in for the eBPF source in a build that has no libbpf or no clang. */
#include "out/diag.h"
#include "cmd/snoop/source.h"

static int refuse(const struct query *query __maybe_unused, record_handler *handler __maybe_unused,
		  void *context __maybe_unused)
{
	return fail("This rdma was built without eBPF capture. Install libbpf and clang, then "
		    "configure and build it again.");
}

const struct source bpf_source = { .name = "bpf", .open = refuse };
