// SPDX-License-Identifier: GPL-2.0-only
/* rdma monitor: the words choose collectors, and every event is a line. */
#include "cmd/commands.h"
#include "cmd/monitor/errors.h"
#include "collect/clients/clients.h"
#include "collect/dev/dev.h"
#include "collect/link/link.h"
#include "collect/qp/qp.h"
#include "collect/stream.h"
#include "event/print.h"
#include "print/diag.h"
#include "print/output.h"
#include "scope/words.h"

/* In the order in which they start: one that needs another comes after it. The first is the default. */
static const struct {
	const char *word;
	const struct collector_type *type;
	const char *help;
} collectors[] = {
	{ "dev", &dev_collector, "devices added, removed and renamed; the default" },
	{ "link", &link_collector,
	  "ports up and down; LID, SM, GID and P_Key changes; fatal errors" },
	{ "clients", &clients_collector, "the kernel's own users of a device, such as NFS" },
	{ "qp", &qp_collector, "QPs that fail or stall, and the likely cause" },
};

enum {
	HELP,
	ALL,
	FIRST_COLLECTOR,
	ERRORS = FIRST_COLLECTOR + ARRAY_SIZE(collectors),
};

static int help(void)
{
	print_usage("Usage: @ [ -j ] [ -t ] monitor [ all");
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		out_format(" | %s", collectors[i].word);
	out_string(" ]...\n");
	print_usage(
		"       @ [ -j ] monitor errors [ link DEV[/PORT] ] [ pid N,... ] [ comm NAME,... ]\n"
		"                                  [ job JOB,... ]\n");
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		out_format("  %-8s %s\n", collectors[i].word, collectors[i].help);
	out_string(
		"  errors   all that goes wrong: calls, MADs, QPs, ports, devices and counters\n");
	return 0;
}

static void show(struct stream *stream __maybe_unused, const struct event *event)
{
	event_print(event, STYLE_MONITOR);
}

int monitor_command(struct args *args)
{
	const char *words[] = { [HELP] = "help", [ALL] = "all", [ERRORS] = "errors" };
	bool is_given[ARRAY_SIZE(words)] = { [FIRST_COLLECTOR] = !args->count };
	size_t word_count = args->count;
	struct stream stream = { SCOPE_ALL(args), .show = show };

	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		words[FIRST_COLLECTOR + i] = collectors[i].word;
	while (args->count) {
		int word = args_choose(args, "monitor command", ABBREVIATED, words);

		if (word < 0 || word == HELP)
			return word < 0 ? -1 : help();
		if (word == ERRORS)
			return args->count + 1 == word_count ?
				       monitor_errors(args) :
				       fail("'errors' goes alone; give it first, and then only its filters.");
		is_given[word] = true;
	}
	stream_begin(&stream, true);
	/* One that was named must run. Of all, those run that can. */
	for (size_t i = 0; i < ARRAY_SIZE(collectors) && !stream.has_failed; i++)
		if (is_given[FIRST_COLLECTOR + i] || is_given[ALL])
			stream_add(&stream, collectors[i].type, NULL,
				   !is_given[FIRST_COLLECTOR + i]);
	stream_run(&stream);
	return stream_end(&stream);
}
