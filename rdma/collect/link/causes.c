// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <net/if.h>
#include <stdlib.h>

#include "collect/link/causes.h"
#include "kernel/netdev.h"
#include "kernel/port.h"
#include "sys/textfile.h"

enum {
	PHYSICALLY_DISABLED = 3,
	PHYSICALLY_UP = 5,
};

/* Its files begin with a number, as in "5: LinkUp". */
static long read_state(const struct event_link *link, const char *file)
{
	char text[64];

	return textfile_read(text, sizeof(text), SYSFS_PORT "%s", link->name, link->port, file) ?:
		       strtol(text, NULL, 10);
}

const char *port_down_cause(const struct event_link *link, const char *netdev, struct cause *cause)
{
	int flags = netdev ? netdev_flags(netdev) : -ENODEV;
	long state, physical;

	if (flags >= 0 && !(flags & IFF_UP))
		return CAUSE("%s has been set down.", netdev);
	if (flags >= 0)
		return flags & IFF_RUNNING && !netdev_lacks_carrier(netdev) ?
			       NULL :
			       CAUSE("%s has lost its carrier: the cable, or the port at its other end.",
				     netdev);
	state = read_state(link, "state");
	physical = read_state(link, "phys_state");
	if (netdev || physical <= 0 || state <= 0 || state >= IBV_PORT_ACTIVE)
		return NULL;
	if (physical == PHYSICALLY_UP)
		return CAUSE(
			"The physical link is up, but no subnet manager has made the port active.");
	return physical == PHYSICALLY_DISABLED ?
		       CAUSE("The port is disabled.") :
		       CAUSE("The physical link is down: the cable, or the port at its other end.");
}
