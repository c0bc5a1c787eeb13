// SPDX-License-Identifier: GPL-2.0-only
/* Whether the port is up. */
#include <net/if.h>

#include "check/check.h"
#include "kernel/bond.h"
#include "kernel/netdev.h"
#include "kernel/schema.h"

enum {
	PHYSICAL_POLLING = 2,
	PHYSICAL_DISABLED = 3,
};

static bool has_netdev_fault(struct checked_port *checked, const char *netdev)
{
	int flags = netdev_flags(netdev);

	if (flags < 0)
		found(checked, LEVEL_UNCHECKED, "Cannot read the state of %s: %s.", netdev,
		      strerror(-flags));
	else if (!(flags & IFF_UP))
		cure(found(checked, LEVEL_FAIL, "Its interface %s is down.", netdev),
		     "Run 'ip link set %s up'.", netdev);
	else if (!(flags & IFF_RUNNING))
		cure(found(checked, LEVEL_FAIL, "Its interface %s has no carrier.", netdev),
		     CHECK_THE_CABLE);
	else
		return false;
	return flags >= 0;
}

static void check_state(struct checked_port *checked)
{
	const struct attrs *attrs = &checked->port->reply.attrs;
	uint64_t state = attrs_uint(attrs, ATTR(PORT_STATE));
	uint64_t physical = attrs_uint(attrs, ATTR(PORT_PHYS_STATE));
	const char *name = name_of(port_states, state) ?: "in an unknown state";
	bool is_managed = speaks(checked, "ib") || speaks(checked, "opa");
	const char *netdev = is_managed ? NULL : port_netdev(checked->port);
	struct bond bond;

	/* The port of a bond names one member, which may be the one that is down. */
	if (netdev && has_netdev_fault(checked, port_is_up(checked->port) ?
							bond_or_alone(&bond, netdev)->name :
							netdev))
		return;
	if (port_is_up(checked->port))
		found(checked, LEVEL_OK, "The port is %s.", name)->is_news = true;
	else if (is_managed && (state == IBV_PORT_INIT || state == IBV_PORT_ARMED))
		cure(found(checked, LEVEL_FAIL,
			   "The link is up, but no subnet manager has activated the port, which is %s.",
			   name),
		     "Start a subnet manager, or check the way to it.");
	else if (is_managed && physical == PHYSICAL_POLLING)
		cure(found(checked, LEVEL_FAIL, "The port is polling, and nothing answers it."),
		     CHECK_THE_CABLE);
	else if (is_managed && physical == PHYSICAL_DISABLED)
		cure(found(checked, LEVEL_FAIL, "The port is disabled."),
		     "Check that it has a cable, and enable it with ibportstate.");
	else
		cure(found(checked, LEVEL_FAIL, "The port is %s, and its physical state %s.", name,
			   name_of(port_physical_states, physical) ?: "unknown"),
		     "Check the cable, and the driver's messages in the kernel's log.");
}

const struct check state_check = { .of_port = check_state };
