// SPDX-License-Identifier: GPL-2.0-only
/* Whether the port has an address that a job here can use. */
#include <net/if.h>

#include "check/facts.h"
#include "kernel/gids.h"
#include "kernel/netdev.h"
#include "mad/address.h"

static void check_roce(struct checked_port *checked)
{
	const struct ibv_gid_entry *best = port_best_gid(checked->port, WORTH_IPV4);
	char ip[ADDRESS_TEXT_SIZE], netdev[IF_NAMESIZE];
	enum gid_worth worth = gid_worth(best);
	struct finding *finding;

	if (best)
		gid_text(ip, best->gid.raw);
	if (!best || !if_indextoname(best->ndev_ifindex, netdev)) {
		cure(found(checked, LEVEL_FAIL,
			   "No GID belongs to an interface of this network namespace."),
		     "Give the namespace an interface on the port, with an IP address.");
	} else if (worth == WORTH_LINK_LOCAL) {
		found(checked, LEVEL_OK, "%s has only link-local GIDs, which do not cross routers.",
		      netdev)
			->is_news = true;
	} else if (worth == WORTH_ROCE_V1) {
		cure(found(checked, LEVEL_WARNING, "%s has only a RoCE v1 GID, at index %u.", ip,
			   best->gid_index),
		     "Enable RoCE v2 if the job's traffic crosses a router.");
	} else {
		finding = found(checked, LEVEL_OK, "RoCE v2 GID index %u is %s, on %s.",
				best->gid_index, ip, netdev);
		finding->gid_index = (int)best->gid_index;
		finding->is_news = true;
	}
}

/* iWARP connects by IP address, and its GID is only the MAC address. */
static void check_iwarp(struct checked_port *checked, const char *netdev)
{
	int result = netdev_has_address(netdev);

	if (result < 0)
		found(checked, LEVEL_UNCHECKED, "Cannot read the addresses of %s: %s.", netdev,
		      strerror(-result));
	else if (!result)
		cure(found(checked, LEVEL_FAIL, "Its interface has no IP address."),
		     "Give %s an IP address.", netdev);
	else
		found(checked, LEVEL_OK, "%s has an IP address.", netdev);
}

static void check_gid(struct checked_port *checked)
{
	const struct port *port = checked->port;

	if (speaks(checked, "iw") && port_netdev(port))
		check_iwarp(checked, port_netdev(port));
	else if (port->sysfs_error)
		found(checked, LEVEL_UNCHECKED, "Cannot read the GIDs in sysfs: %s.",
		      strerror(-port->sysfs_error));
	else if (why_no_roce(checked))
		cure(found(checked, LEVEL_FAIL, "%s.", why_no_roce(checked)),
		     is_in_switchdev_mode(checked) ?
			     "Use a virtual function or a sub-function." :
			     "Set devlink's parameter enable_roce, and reload the device.");
	else if (speaks(checked, "roce"))
		check_roce(checked);
	else if (!port->gid_count || !gid_is_used(&port->gids[0].gid))
		cure(found(checked, LEVEL_FAIL, "GID index 0 is empty."),
		     "Give the port a GUID; for a virtual function, the host does that.");
	else
		found(checked, LEVEL_OK, "GID index 0 is in use.")->gid_index = 0;
}

const struct check gid_check = { .of_port = check_gid, .needs_link = true };
