// SPDX-License-Identifier: GPL-2.0-only
/* Whether the node has what the site has said that it should. */
#include <inttypes.h>

#include "check/facts.h"
#include "kernel/netdev.h"

#define LARGEST_PATH_MTU 4096

/* These two return whether the port has it. */
static bool judge_rate(struct checked_port *checked, uint64_t wanted)
{
	uint64_t megabits = megabits_of(checked);

	if (!megabits)
		found(checked, LEVEL_FAIL, "The port's rate cannot be read.");
	else if (megabits < wanted)
		cure(found(checked, LEVEL_FAIL,
			   "The port runs at %g Gb/s, and %g Gb/s is expected.",
			   (double)megabits / 1000, (double)wanted / 1000),
		     CHECK_THE_CABLE);
	else
		found(checked, LEVEL_OK, "The port runs at %g Gb/s.", (double)megabits / 1000);
	return megabits >= wanted;
}

/* A size that no path can have is the interface's, or else stands for the largest that fits it. */
static bool judge_mtu(struct checked_port *checked, unsigned int wanted)
{
	unsigned int of_path = MIN(LARGEST_PATH_MTU, 1U << (31 - __builtin_clz(wanted)));
	const char *netdev = speaks(checked, "ib") ? NULL : port_netdev(checked->port);
	bool is_of_netdev = netdev && wanted != of_path;
	unsigned int mtu = is_of_netdev ? netdev_mtu(netdev) : mtu_of(checked);
	struct finding *finding;

	if (!mtu) {
		found(checked, LEVEL_FAIL, "The port's MTU cannot be read.");
		return false;
	}
	wanted = is_of_netdev ? wanted : of_path;
	finding = found(checked, mtu < wanted ? LEVEL_FAIL : LEVEL_OK,
			"The MTU of %s is %u, and %u is expected.",
			is_of_netdev ? netdev : "the port", mtu, wanted);
	if (mtu < wanted && netdev)
		cure(finding, "Raise the MTU of %s, and of the switch's port.", netdev);
	else if (mtu < wanted)
		cure(finding, "Check the MTU of the port at the other end.");
	return mtu >= wanted;
}

/* Those beyond the number that is expected may be for storage or management. */
static void excuse_the_others(struct checked_node *node)
{
	for_each_working_port(checked, node)
	{
		for_each_in(finding, checked->findings, checked->count) {
			if (finding->check == node->check) {
				finding->level = LEVEL_OK;
				*finding->cure = '\0';
			}
		}
	}
}

static void check_expected(struct checked_node *node)
{
	const struct expectations *expected = node->expected;
	const char *how = expected->megabits || expected->mtu ? " as they should" : "";
	struct word_list good = { 0 };
	uint64_t count = 0;

	for_each_working_port(checked, node)
	{
		bool has_rate = !expected->megabits || judge_rate(checked, expected->megabits);

		if ((!expected->mtu || judge_mtu(checked, expected->mtu)) && has_rate) {
			word_list_add(&good, checked->device_name);
			count++;
		}
	}
	if (count < expected->ports) {
		cure(found(&node->whole, LEVEL_FAIL,
			   "%" PRIu64 " of the %" PRIu64 " ports that are expected work%s: %.260s.",
			   count, expected->ports, how, count ? good.text : "none"),
		     "Check the cables of the others, and look for missing adapters with lspci.");
	} else if (expected->ports) {
		found(&node->whole, LEVEL_OK, "Enough ports work%s: %.300s.", how, good.text);
		excuse_the_others(node);
	}
}

const struct check expected_check = { .of_node = check_expected };
