// SPDX-License-Identifier: GPL-2.0-only
/* rdma link check: the words, the rounds of checks, and the verdict. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/quantity.h"
#include "cmd/link/check/check.h"
#include "kernel/netdev.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/failure.h"
#include "scope/words.h"

#define ROUND_INTERVAL_NS (NS_PER_SECOND / 4)

static const struct {
	const char *name;
	port_check *run;
	bool needs_link; /* on a port that is down it would only repeat that */
} checks[] = {
	{ "state", check_state, false },     { "sa", check_sa, true },
	{ "gid", check_gid, true },	     { "verbs", check_verbs, false },
	{ "rdma_cm", check_rdma_cm, false }, { "speed", check_speed, true },
	{ "pcie", check_pcie, false },	     { "encryption", check_encryption, false },
};

struct round {
	struct report *reports;
	size_t count;
};

/* Jobs use neither a representor nor a sub-device for management. */
static bool is_for_jobs(const struct target *target, const struct port *port)
{
	struct attrs attrs;

	nldev_parse(&attrs, target->device->message);
	if (attrs_get(&attrs, ATTR(DEV_TYPE)) && !target->scope->word)
		return false;
	return target->scope->port || target->port == 1 ||
	       !netdev_is_representor(port_netdev(port) ?: "");
}

static void run_checks(const struct target *target, const struct port *port, int err)
{
	struct round *round = target->context;
	struct subject subject = { target->device, port, append(round->reports, round->count),
				   checks[0].name };

	*subject.report = (struct report){ .device_index = target->device->index,
					   .port = target->port };
	snprintf(subject.report->device_name, DEVICE_NAME_SIZE, "%s", target->device->name);
	if (err)
		cure(found(&subject, LEVEL_FAIL, "The kernel cannot query the port: %s.",
			   strerror(-err)),
		     "Look for the driver's messages in the kernel's log.");
	for (size_t i = 0; i < ARRAY_SIZE(checks) && !err; i++) {
		subject.check = checks[i].name;
		if (!checks[i].needs_link || port_is_up(port))
			checks[i].run(&subject);
	}
}

static int check_port(const struct target *target)
{
	struct port port;
	int err = port_read(&port, target->device, target->port, PORT_AS_OPENED, NULL);

	if (err || is_for_jobs(target, &port))
		run_checks(target, &port, err);
	port_free(&port);
	return 0;
}

static size_t count_failing(const struct round *round)
{
	size_t failing = 0;

	for (size_t i = 0; i < round->count; i++)
		failing += report_fails(&round->reports[i]);
	return failing;
}

static void round_clear(struct round *round)
{
	while (round->count)
		free(round->reports[--round->count].findings);
}

/* What is waited for may not exist yet, and that is said only when the time is up. */
static bool can_be_checked(const struct scope *scope)
{
	return !devices_read(scope->kernel) &&
	       (!scope->word || devices_find(scope->kernel, scope->word, scope->name_length));
}

static int check_until(struct loop *loop, const struct scope *scope, uint64_t deadline_ns,
		       struct round *round)
{
	for (bool goes_on = true;;) {
		bool is_last = !goes_on || clock_ns(CLOCK_MONOTONIC) >= deadline_ns;

		round_clear(round);
		kernel_drop_caches(scope->kernel);
		if ((is_last || can_be_checked(scope)) &&
		    scope_visit_ports(scope, check_port, round))
			return -1;
		if (round->count && !count_failing(round))
			return 0;
		if (is_last || (round->count && clock_ns(CLOCK_MONOTONIC) >= deadline_ns))
			return round->count ? 0 : fail("There are no RDMA devices here.");
		goes_on = loop_sleep(loop, clock_ns(CLOCK_MONOTONIC) + ROUND_INTERVAL_NS);
	}
}

static int run(const struct scope *scope, uint64_t wait_ns)
{
	struct round round = { 0 };
	struct loop loop = { 0 };
	int result;

	loop_begin(&loop, false);
	result = check_until(&loop, scope, clock_ns(CLOCK_MONOTONIC) + wait_ns, &round);
	if (!result)
		check_errors(&loop, scope, round.reports, round.count);
	loop_end(&loop);

	print_list_begin();
	for (size_t i = 0; i < round.count; i++)
		report_print(&round.reports[i]);
	print_list_end();
	out_flush();
	if (count_failing(&round))
		result = fail("A job would fail on %zu of %zu port%s.", count_failing(&round),
			      round.count, round.count == 1 ? "" : "s");
	round_clear(&round);
	free(round.reports);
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
