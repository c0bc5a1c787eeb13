// SPDX-License-Identifier: GPL-2.0-only
/* The link's past and its signal, why it is down, and whether its QP 1 works. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "check/check.h"
#include "counters/symptoms.h"
#include "kernel/bond.h"
#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/objects.h"
#include "kernel/schema.h"
#include "sys/textfile.h"

/* Booting and configuring a port can take it down once or twice. */
#define MANY_FLAPS 3

/* A second. That is ten times the 1e-12 that the standards allow, at any rate up to 2 Tb/s. */
#define MANY_ERRORS 20

static void check_qp1(struct checked_port *checked)
{
	struct attrs qp;
	/* Each port has one, so the kernel keeps it under a number that has the port's. */
	int err = object_get(checked->device, checked->number, &qp_kind, checked->number << 24 | 1,
			     &qp);
	uint64_t state = err ? 0 : attrs_uint(&qp, ATTR(RES_STATE));

	if (err && err != -ENOENT)
		found(checked, LEVEL_UNCHECKED, "Cannot read the state of QP 1: %s.",
		      strerror(-err));
	else if (state == QP_ERR)
		cure(found(checked, LEVEL_FAIL,
			   "QP 1 has failed, so the port sends and receives no management datagrams, and rdma_cm hangs."),
		     "Reload the driver; delete a software device, and add it again.");
}

static void check_port(struct checked_port *checked)
{
	struct bond bond;

	if (port_is_up(checked->port) && (speaks(checked, "ib") || speaks(checked, "roce")))
		check_qp1(checked);
	if (speaks(checked, "ib") || !port_netdev(checked->port))
		return;
	bond_or_alone(&bond, port_netdev(checked->port));
	for_each_in(member, bond.members, bond.count) {
		const char *reason = netdev_lacks_carrier(member->name) ?
					     ethtool_down_reason(member->name, &(bool){ false }) :
					     NULL;

		if (reason)
			cure(found(checked, port_is_up(checked->port) ? LEVEL_WARNING : LEVEL_FAIL,
				   "The driver says why %s is down: %s.", member->name, reason),
			     "Check the cable, its module and the port at its other end.");
	}
}

/* The adapter's count is the better one: mlx5 drops the carrier for a change of settings too. */
static void judge_flaps(struct checked_port *checked)
{
	const struct counter_set *set = checked->counters;
	const char *netdev = speaks(checked, "ib") ? NULL : port_netdev(checked->port);
	uint64_t flaps = 0, just_now = 0;
	bool is_counted = false;

	for_each_in(counter, set->counters, set->count) {
		if (counter_symptom(counter->name) == SYMPTOM_LINK_DOWNED && counter->has_value) {
			flaps = MAX(flaps, counter->value);
			just_now += counter->growth;
			is_counted |= !netdev || counter->origin == FROM_ETHTOOL;
		}
	}
	if (!is_counted && netdev &&
	    !textfile_number(&flaps, SYSFS_NETDEV "carrier_up_count", netdev)) {
		flaps -= flaps > 0;
		is_counted = true;
	}
	if (just_now)
		cure(found(checked, LEVEL_FAIL, "The link has gone down during the check."),
		     CHECK_THE_CABLE);
	else if (flaps >= MANY_FLAPS)
		cure(found(checked, LEVEL_WARNING, "The link has gone down %" PRIu64 " times.",
			   flaps),
		     "The kernel's log says when. If it was not for maintenance, replace the cable.");
	else if (is_counted)
		found(checked, LEVEL_OK, "The link has %s.",
		      flaps == 2 ? "gone down twice" :
		      flaps	 ? "gone down once" :
				   "never gone down");
}

/* A switch that cuts through passes on what another link has damaged, and the rest count that too. */
static bool blames_this_link(const char *counter)
{
	return strstr(counter, "symbol") || strstr(counter, "link_");
}

static void judge_signal(struct checked_port *checked)
{
	struct word_list rising = { 0 }, past = { 0 };
	char word[COUNTER_NAME_SIZE + 32];
	double most = 0;

	for_each_in(counter, checked->counters->counters, checked->counters->count) {
		if (counter_symptom(counter->name) != SYMPTOM_PHYSICAL || !counter->value)
			continue;
		snprintf(word, sizeof(word), "%s %s%" PRIu64, counter->name,
			 counter->growth ? "+" : "", counter->growth ?: counter->value);
		word_list_add(counter->growth ? &rising : &past, word);
		if (counter->has_rate && blames_this_link(counter->name))
			most = MAX(most, counter->rate);
	}
	if (rising.length)
		cure(found(checked, most >= MANY_ERRORS ? LEVEL_FAIL : LEVEL_WARNING,
			   "Packets are arriving damaged: %.300s.", rising.text),
		     most > 0 ?
			     "Clean or replace the cable." :
			     "The fault may be on any link of their way; look at the switches' counters.");
	else if (past.length)
		found(checked, LEVEL_OK, "Packets have arrived damaged, but not just now: %.300s.",
		      past.text);
}

static void check_counts(struct checked_node *node)
{
	for_each_working_port(checked, node)
	{
		if (checked->counters) {
			judge_flaps(checked);
			judge_signal(checked);
		}
	}
}

const struct check link_check = { .of_port = check_port,
				  .at_end = check_counts,
				  .needs_counters = true };
