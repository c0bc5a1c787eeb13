// SPDX-License-Identifier: GPL-2.0-only
/* rdma link check: the waiting, the lines and the verdict. */
#include "check/run.h"
#include "cmd/link/check_words.h"
#include "cmd/link/link.h"
#include "print/diag.h"
#include "print/print.h"
#include "table/head.h"

#define ROUND_INTERVAL_NS (NS_PER_SECOND / 4)

/* The node's own lines have as many words before the level as a link's. */
static void print_head(const struct checked_port *checked)
{
	if (checked->device) {
		print_link_head(checked->device, checked->number);
	} else if (*checked->device_name) {
		print_link_head_unindexed(&(struct device){ .name = checked->device_name },
					  checked->number);
	} else {
		print_key_as("ifname", "link ");
		print_null("-");
		print_text(" ");
	}
}

static void print_finding(const struct checked_port *checked, const struct finding *finding)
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
	print_head(checked);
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
	if (*finding->peer)
		print_json_string("peer", finding->peer);
	if (finding->round_trip_ns)
		print_json_uint("round_trip_us", finding->round_trip_ns / 1000);
	print_row_end();
}

static void print_findings(const struct checked_port *checked)
{
	for_each_in(finding, checked->findings, checked->count)
		if (finding->level != LEVEL_OK || finding->is_news || print_style.verbose)
			print_finding(checked, finding);
}

/* A port that has never been up may only be late, unless the site has said how many there are. */
static bool is_worth_waiting(const struct checked_node *node)
{
	for_each_in(checked, node->ports, node->count)
		if (failure_of(*checked) || ((*checked)->may_come_up && !node->expected->ports))
			return true;
	return failure_of(&node->whole);
}

static int check_until(struct checked_node *node, uint64_t deadline_ns)
{
	for (bool goes_on = true;;) {
		bool is_last = !goes_on || clock_ns(CLOCK_MONOTONIC) >= deadline_ns;

		/* Even the kernel's RDMA may be yet to come, and that is said only when the time is up. */
		kernel_drop_caches(node->kernel);
		if (is_last || !devices_read(node->kernel)) {
			if (check_round(node, is_last))
				return -1;
			if (!is_worth_waiting(node) || is_last ||
			    clock_ns(CLOCK_MONOTONIC) >= deadline_ns)
				return 0;
		}
		goes_on = loop_sleep(node->loop, clock_ns(CLOCK_MONOTONIC) + ROUND_INTERVAL_NS);
	}
}

static int give_verdict(const struct checked_node *node)
{
	const struct finding *worst = failure_of(&node->whole);
	size_t failing = 0, counted = 0;

	for_each_in(checked, node->ports, node->count) {
		const struct finding *failure = failure_of(*checked);
		bool fails = failure && failure->level == LEVEL_FAIL;

		failing += fails;
		counted += fails || (*checked)->is_in_use;
		worst = worst ?: failure;
	}
	if (failing)
		return fail("A job would fail on %zu of %zu port%s.", failing, counted,
			    counted == 1 ? "" : "s");
	if (worst && worst->level == LEVEL_FAIL)
		return fail("%s", worst->cause);
	return worst ? fail("Under strict, the check of %s fails the node.", worst->check) : 0;
}

static int run(struct kernel *kernel, const struct check_request *request)
{
	struct loop loop;
	struct checked_node node = { kernel, &request->expected, .loop = &loop };
	int result;

	loop_begin(&loop, false);
	result = check_until(&node, clock_ns(CLOCK_MONOTONIC) + request->wait_ns);
	if (!result)
		check_at_end(&node);
	loop_end(&loop);

	print_list_begin();
	for_each_in(checked, node.ports, node.count)
		print_findings(*checked);
	print_findings(&node.whole);
	print_list_end();
	result = result ?: give_verdict(&node);
	check_free(&node);
	return result;
}

int link_check_command(struct args *args)
{
	struct check_request request;
	int result = check_request_parse(&request, args);

	request.expected.shows_policy = print_style.verbose;
	result = result ?: run(args->context, &request);
	check_request_free(&request);
	return result;
}
