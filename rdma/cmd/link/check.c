// SPDX-License-Identifier: GPL-2.0-only
/* rdma link check: the words, the waiting, and the lines. */
#include "check/check.h"
#include "cli/quantity.h"
#include "cmd/link/link.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/words.h"
#include "table/head.h"

#define ROUND_INTERVAL_NS (NS_PER_SECOND / 4)

static void print_finding(const struct report *report, const struct finding *finding)
{
	static const struct {
		const char *name;
		enum color color;
	} levels[] = {
		[LEVEL_OK] = { "ok", COLOR_NONE },
		[LEVEL_UNCHECKED] = { "unchecked", COLOR_WARNING },
		[LEVEL_WARNING] = { "warning", COLOR_WARNING },
		[LEVEL_FAIL] = { "fail", COLOR_FAILURE },
	};

	print_row_begin();
	print_link_head(
		&(struct device){ .index = report->device_index, .name = report->device_name },
		report->port);
	print_key_as("level", "");
	print_color(levels[finding->level].color);
	print_string(levels[finding->level].name);
	print_color(COLOR_NONE);
	print_key_as("check", " ");
	print_string(finding->check);
	print_key_as("cause", ": ");
	print_string(finding->cause);
	if (*finding->cure) {
		print_key_as("cure", " ");
		print_string(finding->cure);
	}
	if (finding->gid_index >= 0)
		print_json_uint("gid_index", finding->gid_index);
	print_row_end();
}

/* What is waited for may not exist yet, and that is said only when the time is up. */
static bool can_be_checked(const struct scope *scope)
{
	return !devices_read(scope->kernel) &&
	       (!scope->word || devices_find(scope->kernel, scope->word, scope->name_length));
}

static int check_until(struct checked_node *node, uint64_t deadline_ns)
{
	for (bool goes_on = true;;) {
		bool is_last = !goes_on || clock_ns(CLOCK_MONOTONIC) >= deadline_ns;

		free_reports(node);
		kernel_drop_caches(node->scope->kernel);
		if ((is_last || can_be_checked(node->scope)) && check_ports(node))
			return -1;
		if (node->count && !count_failing_ports(node))
			return 0;
		if (is_last || (node->count && clock_ns(CLOCK_MONOTONIC) >= deadline_ns))
			return node->count ? 0 : fail("There are no RDMA devices here.");
		goes_on = loop_sleep(node->loop, clock_ns(CLOCK_MONOTONIC) + ROUND_INTERVAL_NS);
	}
}

static int run(const struct scope *scope, uint64_t wait_ns)
{
	struct loop loop;
	struct checked_node node = { scope, .loop = &loop };
	int result;

	loop_begin(&loop, false);
	result = check_until(&node, clock_ns(CLOCK_MONOTONIC) + wait_ns);
	if (!result)
		check_node(&node);
	loop_end(&loop);

	print_list_begin();
	for_each_in(report, node.reports, node.count)
		for (size_t i = 0; i < report->count; i++)
			if (report->findings[i].level != LEVEL_OK || report->findings[i].is_news ||
			    print_style.verbose)
				print_finding(report, &report->findings[i]);
	print_list_end();
	if (count_failing_ports(&node))
		result = fail("A job would fail on %zu of %zu port%s.", count_failing_ports(&node),
			      node.count, node.count == 1 ? "" : "s");
	free_reports(&node);
	return result;
}

int link_check(struct args *args)
{
	struct scope scope = SCOPE_ALL(args);
	uint64_t wait_ns = 0;
	bool waits;

	scope_offer(args, true);
	waits = args_accept(args, "wait");
	if (!waits && args->count && scope_parse_link(&scope, args, LINK_PORTS))
		return -1;
	waits = waits || args_accept(args, "wait");
	if ((waits && args_seconds(args, "wait", &wait_ns)) || args_end(args))
		return -1;
	return run(&scope, wait_ns);
}
