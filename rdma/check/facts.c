// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>

#include "check/facts.h"
#include "kernel/bond.h"
#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/schema.h"
#include "kernel/verbs.h"
#include "sys/textfile.h"

#define PERMISSIVE_LID 0xffff

bool is_in_switchdev_mode(const struct checked_port *checked)
{
	return path_matches(SYSFS_PCI "mlx5_core.rdma-rep.*", checked->place.bus_name);
}

const char *why_no_roce(const struct checked_port *checked)
{
	if (strcmp(checked->port->link_layer, "Ethernet") != 0 || checked->port->gid_count ||
	    sysfs_check_port(checked->device, checked->number) ||
	    path_exists(SYSFS_PORT "gids/0", checked->device_name, checked->number))
		return NULL;
	return is_in_switchdev_mode(checked) ? "RoCE is left to other functions in switchdev mode" :
					       "RoCE is switched off";
}

const char *kind_of(char kind[KIND_SIZE], const struct checked_port *checked)
{
	struct verbs_node node = { 0 };
	char board[64];

	verbs_node_of(checked->device, &node);
	textfile_read(board, sizeof(board), SYSFS_DEVICE "board_id", checked->device_name);
	snprintf(kind, KIND_SIZE, "%.8s %u %x %s", checked->device->protocol, node.driver,
		 pci_function_read(checked->place.address).device, board);
	return kind;
}

static void note_down_events(const char *name, uint64_t value, void *has_gone_down)
{
	if (!strcmp(name, "link_down_events_phy"))
		*(bool *)has_gone_down = value;
}

/* mlx5 counts a carrier when an interface without one is set up, so the adapter is asked too. */
static bool netdev_has_been_up(const char *netdev)
{
	uint64_t received, sent, carriers;
	bool has_gone_down = true;

	textfile_number(&received, SYSFS_NETDEV "statistics/rx_packets", netdev);
	textfile_number(&sent, SYSFS_NETDEV "statistics/tx_packets", netdev);
	if (received || sent || textfile_number(&carriers, SYSFS_NETDEV "carrier_up_count", netdev))
		return true;
	if (carriers)
		ethtool_each_statistic(netdev, note_down_events, &has_gone_down);
	return carriers && has_gone_down;
}

int has_been_up(const struct checked_port *checked)
{
	const struct attrs *attrs = &checked->port->reply.attrs;
	uint64_t lid = attrs_uint(attrs, ATTR(LID)), downs, packets;
	const char *netdev = port_netdev(checked->port);
	struct bond bond;
	int err;

	/* Soft-RoCE is ACTIVE without a carrier. */
	if (netdev && !speaks(checked, "ib")) {
		netdev = bond_or_alone(&bond, netdev)->name;
		return !netdev_lacks_carrier(netdev) || netdev_has_been_up(netdev);
	}
	if (attrs_uint(attrs, ATTR(PORT_STATE)) != IBV_PORT_DOWN || (lid && lid != PERMISSIVE_LID))
		return true;
	/* This one outlasts the usual clearing of the error counters, and a restricted function has it. */
	err = textfile_number(&packets, SYSFS_PORT "counters/port_rcv_packets",
			      checked->device_name, checked->number);
	textfile_number(&downs, SYSFS_PORT "counters/link_downed", checked->device_name,
			checked->number);
	return downs || packets ? true : err;
}

uint64_t megabits_of(const struct checked_port *checked)
{
	uint32_t speed, best;
	struct bond bond;

	/* mlx5 gives a bond the rate of one member. */
	if (speaks(checked, "roce") && bond_of(&bond, port_netdev(checked->port)) &&
	    bond.is_one_port && !ethtool_speeds(bond.name, &speed, &best) && speed)
		return speed;
	return checked->port->rate.megabits;
}

unsigned int mtu_of(const struct checked_port *checked)
{
	const char *netdev = speaks(checked, "roce") ? port_netdev(checked->port) : NULL;

	return checked->port->mtu ?: netdev ? netdev_roce_mtu(netdev) : 0;
}

uint16_t first_full_pkey(const struct checked_port *checked, size_t *index)
{
	uint16_t pkey;

	for (*index = 0; !sysfs_pkey(checked->device, checked->number, *index, &pkey); ++*index)
		if (pkey > FULL_MEMBER)
			return pkey;
	return 0;
}
