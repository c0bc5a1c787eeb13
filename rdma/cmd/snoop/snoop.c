// SPDX-License-Identifier: GPL-2.0-only
/* rdma snoop: the commands, each of which is a collector with its words. */

#include "cmd/commands.h"
#include "cmd/snoop/capture.h"
#include "cmd/snoop/paths.h"
#include "kernel/umad.h"
#include "print/diag.h"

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

static int snoop_mad(struct args *args)
{
	struct query query;
	int result;

	if (args->count == 1 && args_accept(args, "help"))
		return help(args);
	result = query_parse_mad(&query, args) ?: paths_check(&query);
	if (umad_load())
		notice("Warning: methods and statuses go by their numbers alone: %s.", umad_load());
	if (!result)
		result = capture_run(&query, query.read_path ? &mad_file_collector : &mad_collector,
				     &query.mads);
	query_free(&query);
	return result;
}

static int snoop_verbs(struct args *args)
{
	struct query query;

	if (args->count == 1 && args_accept(args, "help"))
		return help(args);
	return query_parse_verbs(&query, args) ?:
						 capture_run(&query, &verbs_collector, &query.verbs);
}

int snoop_command(struct args *args)
{
	static const struct command commands[] = { { "mad", snoop_mad },
						   { "help", help },
						   { "verbs", snoop_verbs } };

	return args_dispatch(args, "snoop command", commands, help);
}
