// SPDX-License-Identifier: GPL-2.0-only
/* Takes the place of bpf/ in a build that has no libbpf or no clang. */
#include "cmd/snoop/source.h"
#include "out/diag.h"

struct source *bpf_source_open(const struct query *query __maybe_unused)
{
	notice("This rdma was built without eBPF capture. Install libbpf and clang, then configure and build it again.");
	return NULL;
}
