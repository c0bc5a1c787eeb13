// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "counters/ethernet_counters.h"
#include "kernel/bond.h"
#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/port.h"
#include "sys/textfile.h"

/* Over the members of a bond. */
struct totals {
	struct total {
		char name[COUNTER_NAME_SIZE];
		uint64_t value;
	} * all;
	size_t count;
};

static void add_statistic(const char *name, uint64_t value, void *context)
{
	struct totals *totals = context;
	struct total *total;

	if (!is_ethernet_counter(name))
		return;
	for_each_in(known, totals->all, totals->count) {
		if (!strcmp(known->name, name)) {
			/* The members are on one card, and each has the counts of its one slot. */
			known->value += strstr(name, "_pci_") ? 0 : value;
			return;
		}
	}
	total = append(totals->all, totals->count);
	snprintf(total->name, sizeof(total->name), "%s", name);
	total->value = value;
}

static int read_totals(struct totals *totals, const char *netdev)
{
	struct bond bond;
	int err = 0;

	bond_or_alone(&bond, netdev);
	for (size_t i = 0; i < bond.count && !err; i++)
		err = ethtool_each_statistic(bond.members[i].name, add_statistic, totals);
	return err == -EOPNOTSUPP ? 0 : err;
}

static void take_totals(struct counter_set *set, const struct totals *totals,
			const struct selection *selection)
{
	for_each_in(total, totals->all, totals->count) {
		struct counter *counter = counter_set_find(set, total->name);

		if (!counter) {
			counter = counter_set_add(set, total->name);
			counter->origin = FROM_ETHTOOL;
			counter->is_wanted = selection_needs(selection, counter);
		}
		if (counter->origin == FROM_ETHTOOL)
			counter_set_take(set, counter, total->value);
	}
}

static int read_port(struct counter_set *set, const struct device *device,
		     const struct selection *selection)
{
	struct totals totals = { 0 };
	struct port port;
	int err = port_read(&port, device, set->port, 0, NULL);
	const char *netdev = err ? NULL : port_netdev(&port);

	set->lacks_netdev = !err && !netdev && path_exists(SYSFS_DEVICE "device", device->name);
	if (netdev && !netdev_is_representor(netdev))
		err = read_totals(&totals, netdev);
	if (!err)
		take_totals(set, &totals, selection);
	set->has_no_ethernet = !err && netdev && !totals.count;
	free(totals.all);
	port_free(&port);
	/* The interface has gone, or has been renamed, since the port named it. */
	return err == -ENODEV ? 0 : err;
}

static bool is_wanted(const struct selection *selection)
{
	for (size_t i = 0; i < selection->name_count; i++)
		if (is_ethernet_counter(selection->names[i]) ||
		    !strcmp(selection->names[i], "errors"))
			return true;
	return !selection->name_count;
}

void ethernet_counters_sample(struct counter_set *set, const struct device *device,
			      const struct selection *selection, struct read_errors *read_errors)
{
	if (strcmp(device->protocol, "roce") != 0 || set->has_no_ethernet || !is_wanted(selection))
		return;
	if (retry_is_due(&set->ethernet_retry))
		retry_note(&set->ethernet_retry, read_port(set, device, selection));
	read_errors_add(read_errors, device, set->port, NULL, "the Ethernet counters of",
			set->ethernet_retry.err);
}
