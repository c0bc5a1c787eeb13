// SPDX-License-Identifier: GPL-2.0-only
/* Whether the port has an address that a job here can use. */
#include <arpa/inet.h>
#include <net/if.h>

#include "base/bytes.h"
#include "check/check.h"
#include "kernel/netdev.h"
#include "mad/address.h"

/* In rising order of use to a job. */
enum worth {
	WORTH_NOTHING,
	WORTH_LINK_LOCAL,
	WORTH_ROCE_V1,
	WORTH_IPV6,
	WORTH_IPV4,
};

struct choice {
	enum worth worth;
	uint32_t index;
	char ip[INET6_ADDRSTRLEN], netdev[IF_NAMESIZE];
};

/* The entries of other network namespaces have no interface. */
static struct choice weigh(const struct ibv_gid_entry *entry)
{
	struct choice choice = { WORTH_NOTHING, entry->gid_index, "", "" };
	struct in6_addr address;

	memcpy(&address, entry->gid.raw, sizeof(address));
	gid_text(choice.ip, entry->gid.raw);
	if (!gid_is_used(&entry->gid) || !if_indextoname(entry->ndev_ifindex, choice.netdev))
		return choice;
	if (IN6_IS_ADDR_LINKLOCAL(&address))
		choice.worth = WORTH_LINK_LOCAL;
	else
		choice.worth = entry->gid_type != IBV_GID_TYPE_ROCE_V2 ? WORTH_ROCE_V1 :
			       is_ipv4(entry->gid.raw)		       ? WORTH_IPV4 :
									 WORTH_IPV6;
	return choice;
}

static void check_roce(const struct checked_port *checked)
{
	struct choice best = { 0 };
	struct finding *finding;

	for (size_t i = 0; i < checked->port->gid_count; i++) {
		struct choice choice = weigh(&checked->port->gids[i]);

		if (choice.worth > best.worth)
			best = choice;
	}
	if (best.worth == WORTH_NOTHING) {
		cure(found(checked, LEVEL_FAIL,
			   "No GID belongs to an interface of this network namespace."),
		     "Give the namespace an interface on the port, with an IP address.");
	} else if (best.worth == WORTH_LINK_LOCAL) {
		cure(found(checked, LEVEL_FAIL, "The port has only link-local GIDs."),
		     "Give %s an IP address.", best.netdev);
	} else if (best.worth == WORTH_ROCE_V1) {
		cure(found(checked, LEVEL_WARNING, "%s has only a RoCE v1 GID, at index %u.",
			   best.ip, best.index),
		     "Enable RoCE v2 if the job's traffic crosses a router.");
	} else {
		finding = found(checked, LEVEL_OK, "RoCE v2 GID index %u is %s, on %s.", best.index,
				best.ip, best.netdev);
		finding->gid_index = (int)best.index;
		finding->is_news = true;
	}
}

/* iWARP connects by IP address, and its GID is only the MAC address. */
static void check_iwarp(const struct checked_port *checked, const char *netdev)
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

static void check_gid(const struct checked_port *checked)
{
	const struct port *port = checked->port;

	if (speaks(checked, "iw") && port_netdev(port))
		check_iwarp(checked, port_netdev(port));
	else if (port->sysfs_error)
		found(checked, LEVEL_UNCHECKED, "Cannot read the GIDs in sysfs: %s.",
		      strerror(-port->sysfs_error));
	else if (speaks(checked, "roce"))
		check_roce(checked);
	else if (!port->gid_count || !gid_is_used(&port->gids[0].gid))
		cure(found(checked, LEVEL_FAIL, "GID index 0 is empty."),
		     "Give the port a GUID; for a virtual function, the host does that.");
	else
		found(checked, LEVEL_OK, "GID index 0 is in use.")->gid_index = 0;
}

const struct check gid_check = { .of_port = check_gid, .needs_link = true };
