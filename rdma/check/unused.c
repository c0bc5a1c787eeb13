// SPDX-License-Identifier: GPL-2.0-only
#include "check/device_node.h"
#include "check/facts.h"
#include "check/unused.h"
#include "kernel/bond.h"
#include "kernel/ethtool.h"
#include "kernel/gids.h"
#include "kernel/netdev.h"
#include "kernel/verbs.h"
#include "sys/textfile.h"

#define SAY_HOW_MANY "If it should be up, check its cable, and give 'ports N' to have that fail."

static struct finding *withheld(struct checked_port *checked)
{
	struct verbs_node node;

	if (verbs_node_of(checked->device, &node) || !device_node_is_withheld(node.name))
		return NULL;
	return found(checked, LEVEL_OK,
		     "The port is not in use: /dev/infiniband/%s is not given to this process.",
		     node.name);
}

static struct finding *switched_off(struct checked_port *checked)
{
	const char *reason = why_no_roce(checked);

	return reason ? found(checked, LEVEL_OK, "The port is not in use: %s.", reason) : NULL;
}

static bool lacks_gids_here(const struct checked_port *checked)
{
	return speaks(checked, "roce") && !checked->port->sysfs_error &&
	       !port_best_gid(checked->port, WORTH_IPV4);
}

/* A host's virtual functions are in its pods, and a pod sees the host's other devices. */
static struct finding *elsewhere(struct checked_port *checked)
{
	if (!lacks_gids_here(checked) || port_netdev(checked->port))
		return NULL;
	/* That folder is there, though empty, if another namespace has the interface. */
	if (!port_is_up(checked->port) && *checked->place.address && !*checked->place.parent &&
	    !path_exists(SYSFS_PCI "net", checked->place.address))
		return found(checked, LEVEL_WARNING,
			     "The port is down, and its driver has made no interface for it.");
	return found(checked, LEVEL_OK,
		     "The port is not in use: it has no interface in this network namespace.");
}

/* Only the active member's device has the bond's GIDs. */
static struct finding *standby(struct checked_port *checked)
{
	const char *netdev = port_netdev(checked->port);
	struct bond bond;

	if (!lacks_gids_here(checked) || !bond_of(&bond, netdev))
		return NULL;
	for_each_in(member, bond.members, bond.count)
		if (member->is_up && member->is_standby && !strcmp(member->name, netdev))
			return found(checked, LEVEL_OK,
				     "The port is not in use: %s stands by in %s.", netdev,
				     bond.name);
	return NULL;
}

/* A pod gives its virtual function back so, with the counts of its traffic. */
static struct finding *unassigned(struct checked_port *checked)
{
	const char *netdev = *checked->place.parent ? port_netdev(checked->port) : NULL;

	if (!netdev || netdev_flags(netdev) & IFF_UP || netdev_has_address(netdev))
		return NULL;
	return found(checked, LEVEL_OK,
		     "The port is not in use: it is a virtual function, and %s is not set up.",
		     netdev);
}

/* One whose cable was dead from the start looks the same, unless its driver or its addresses tell. */
static struct finding *spare(struct checked_port *checked)
{
	const char *netdev = port_netdev(checked->port), *reason = NULL;
	bool is_configured, is_fault = false;
	int was_up = has_been_up(checked);
	struct finding *finding;
	struct bond bond;

	if (was_up > 0)
		return NULL;
	is_configured = netdev && (netdev_has_address(netdev) > 0 || bond_of(&bond, netdev));
	if (netdev)
		reason = ethtool_down_reason(netdev, &is_fault);
	if (is_fault && is_configured)
		return NULL;
	checked->may_come_up = true;
	if (was_up < 0)
		finding = found(
			checked, LEVEL_UNCHECKED,
			"The port is down, and whether it has ever been up cannot be read from here.");
	else if (is_fault)
		finding = found(checked, LEVEL_WARNING,
				"The port has never been up, and the driver says that %s.", reason);
	else if (is_configured)
		finding = found(checked, LEVEL_WARNING,
				"The port has never been up, though %s has been configured.",
				netdev);
	else
		return found(checked, LEVEL_OK, "The port is not in use: it has never been up.");
	cure(finding, SAY_HOW_MANY);
	return finding;
}

void set_unused_ports_aside(struct checked_node *node)
{
	static struct finding *(*const reasons[])(struct checked_port * checked) = {
		withheld, switched_off, elsewhere, standby, unassigned, spare
	};
	bool has_any_left = false;

	for_each_port_in_use(checked, node)
	{
		for (size_t i = 0; i < ARRAY_SIZE(reasons) && checked->is_in_use; i++) {
			struct finding *finding = reasons[i](checked);

			checked->is_in_use = !finding;
			if (finding)
				finding->is_news = true;
		}
		has_any_left |= checked->is_in_use;
	}
	for_each_in(each, node->ports, node->count) {
		if (!has_any_left && (*each)->findings->level != LEVEL_FAIL) {
			(*each)->is_in_use = true;
			(*each)->count = 0;
		}
	}
}
