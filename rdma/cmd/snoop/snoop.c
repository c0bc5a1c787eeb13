// SPDX-License-Identifier: GPL-2.0-only
/* rdma snoop: the commands, and the choice of a source. */
#include <errno.h>
#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/snoop/capture.h"
#include "cmd/snoop/verbs/call.h"
#include "kernel/umad.h"
#include "print/diag.h"
#include "scope/failure.h"

static int help(struct args *args __maybe_unused)
{
	return print_usage(
		"Usage: @ snoop mad [ FILTER ]... [ via { netlink | bpf | trace } ] [ OUTPUT ]...\n"
		"       @ snoop mad [ FILTER ]... read FILE [ since TIME ] [ until TIME ] [ OUTPUT ]...\n"
		"       @ snoop verbs [ link DEV ] [ pid N ] [ errors ] [ count N ] [ duration SECONDS ]\n"
		"where  FILTER := { link DEV[/PORT] | qp { smi | gsi } | class CLASS,... | version N |\n"
		"                   attr ATTR,... | oui N | errors | method METHOD,... |\n"
		"                   dir { tx | rx } | peer { LID | GID | IP }[/BITS],... |\n"
		"                   service PORT,... | pid N,... | comm NAME,... }\n"
		"       OUTPUT := { top [ interval SECONDS ] | summary | count N | duration SECONDS |\n"
		"                   write FILE [ size BYTES [ files N ] ] }\n"
		"       CLASS := { NUMBER | smp | smp-lid | smp-dr | sa | perfmgt | cm | ... }\n"
		"       ATTR := { NUMBER | PathRecord | NodeInfo | REJ | ... }\n");
}

/* Also proves that ib_core is loaded, about which libbpf would say nothing useful. */
static int resolve_link(struct query *query)
{
	const struct device *device;

	if (devices_load(query->scope.kernel))
		return -1;
	if (!query->scope.word)
		return 0;
	device = scope_resolve(&query->scope);
	if (!device)
		return -1;
	query->filter.tests |= MAD_FILTER_DEVICE | (query->scope.port ? MAD_FILTER_PORT : 0);
	query->filter.device_index = device->index;
	query->filter.port = query->scope.port;
	return 0;
}

/* A file of types that the user has named is not passed over. */
static struct source *open_probes(const struct query *query)
{
	char bpf_reason[PROBE_REASON_SIZE] = "", trace_reason[PROBE_REASON_SIZE] = "";
	const char *types = getenv("RDMA_BTF");
	struct source *source = query->via == VIA_TRACE ? NULL :
							  bpf_source_start(query, bpf_reason);

	if (source)
		return source;
	if (query->via == VIA_TRACE || (query->via == VIA_ANY && !(types && *types)))
		source = trace_source_start(query, trace_reason);

	if (source && *bpf_reason)
		notice("Note: tracing, which shows neither local SMPs nor the GIDs of sent requests. eBPF cannot start: %s.",
		       bpf_reason);
	else if (*bpf_reason && *trace_reason)
		notice("Cannot start eBPF capture: %s. Nor tracing: %s.", bpf_reason, trace_reason);
	else if (!source)
		notice("Cannot start %s: %s%s.", *bpf_reason ? "eBPF capture" : "tracing",
		       bpf_reason, trace_reason);
	return source;
}

static int capture_live(const struct query *query)
{
	bool wants_probes = query->via == VIA_BPF || query->via == VIA_TRACE;
	int err = wants_probes ? -EOPNOTSUPP : netlink_source_probe(query->scope.kernel);

	if (!err)
		return capture_run(netlink_source_open, query);
	if (query->via != VIA_NETLINK)
		return capture_run(open_probes, query);
	if (err != -EINVAL && err != -EOPNOTSUPP && err != -EPROTO)
		return nldev_fail(query->scope.kernel, err, NULL,
				  "ask the kernel whether it can snoop MADs");
	return fail("This kernel cannot snoop MADs over netlink, which takes the patches that "
		    "come with this program; use 'via bpf'.");
}

static int snoop_mad(struct args *args)
{
	struct query query;
	int result;

	if (args->count == 1 && args_accept(args, "help"))
		return help(args);
	result = query_parse(&query, args);
	if (umad_load())
		notice("Warning: methods and statuses go by their numbers alone: %s.", umad_load());
	if (!result)
		result = query.read_path      ? capture_run(file_source_open, &query) :
			 resolve_link(&query) ?:
						capture_live(&query);
	query_free(&query);
	return result;
}

static int verbs_or_help(struct args *args)
{
	return args->count == 1 && args_accept(args, "help") ? help(args) : snoop_verbs(args);
}

int snoop_command(struct args *args)
{
	static const struct command commands[] = { { "mad", snoop_mad },
						   { "help", help },
						   { "verbs", verbs_or_help } };

	return args_dispatch(args, "snoop command", commands, help);
}
