// SPDX-License-Identifier: GPL-2.0-only
/* rdma snoop: the commands, and the loop of a live capture. */
#include <inttypes.h>

#include "diag.h"
#include "loop.h"
#include "objects.h"
#include "output.h"
#include "snoop/own_lid.h"
#include "snoop/query.h"
#include "snoop/source.h"
#include "snoop/summary.h"

struct capture {
	const struct source *source;
	uint64_t limit;
	uint64_t shown;
	bool draining;
};

static int help(struct args *args __maybe_unused)
{
	return print_usage(
		"Usage: @ snoop mad [ link DEV[/PORT] ] [ qp { smi | gsi } ] [ class CLASS ]\n"
		"                      [ version N ] [ attr ATTR ] [ oui N ] [ errors ]\n"
		"                      [ via { netlink | bpf } ] [ count N ] [ duration SECONDS ]\n"
		"where  CLASS := { NUMBER | smp | smp-lid | smp-dr | sa | perfmgt | cm | ... }\n"
		"       ATTR := { NUMBER | PathRecord | NodeInfo | REJ | ... }\n");
}

static bool is_complete(const struct capture *capture)
{
	return (capture->limit && capture->shown == capture->limit) || out_error();
}

/* Under a flood the source never runs dry, so the signals are looked at here too. */
static bool show_record(struct mad_record *record, void *context)
{
	struct capture *capture = context;

	own_lid_fill(record);
	summary_print(record);
	capture->shown++;
	return !is_complete(capture) && (capture->draining || !loop_should_stop());
}

static int read_until_done(struct capture *capture)
{
	const struct source *source = capture->source;

	while (loop_wait(source->fd())) {
		if (source->read())
			return -1;
		out_flush();
		if (is_complete(capture))
			return 0;
	}
	source->stop();
	capture->draining = true;
	return source->read();
}

static int capture_from(const struct source *source, const struct query *query)
{
	struct capture capture = { .source = source, .limit = query->count };
	int result;

	loop_begin();
	result = source->open(&query->filter, show_record, &capture);
	if (!result) {
		notice("listening on %s via %s", query->scope.word ?: "all links", source->name);
		if (query->duration_ns)
			loop_stop_after(query->duration_ns);
		result = read_until_done(&capture);
		notice("%" PRIu64 " shown, %" PRIu64 " dropped", capture.shown, source->dropped());
		source->close();
	}
	loop_end();
	return result;
}

/* Also proves that ib_core is loaded, about which libbpf would say nothing useful. */
static int resolve_link(struct query *query)
{
	const struct devices *devices = devices_get();
	const struct device *device;

	if (!devices || !query->scope.word)
		return devices ? 0 : -1;
	device = scope_resolve(&query->scope, devices);
	if (!device)
		return -1;
	query->filter.tests |= MAD_FILTER_DEVICE | (query->scope.port ? MAD_FILTER_PORT : 0);
	query->filter.device_index = device->index;
	query->filter.port = query->scope.port;
	return 0;
}

static int snoop_mad(struct args *args)
{
	struct query query;

	if (args->count == 1 && abbreviates(args_peek(args), "help"))
		return help(args);
	if (query_parse(&query, args) || resolve_link(&query))
		return -1;
	if (query.via != VIA_BPF && netlink_source_exists())
		return capture_from(&netlink_source, &query);
	if (query.via == VIA_NETLINK)
		return fail(
			"This kernel cannot snoop MADs over netlink, which takes the patches that "
			"come with this program; use 'via bpf'.");
	return capture_from(&bpf_source, &query);
}

int snoop_command(struct args *args)
{
	static const struct command commands[] = { { "mad", snoop_mad }, { "help", help } };

	return args_dispatch(args, "snoop command", commands, help);
}
