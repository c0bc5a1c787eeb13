// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "kernel/bond.h"
#include "kernel/netdev.h"
#include "sys/textfile.h"

static void read_member(struct bond_member *member, const char *bond, const char *mode)
{
	uint64_t active, own;
	char text[16];

	textfile_read(text, sizeof(text), SYSFS_NETDEV "bonding_slave/mii_status", member->name);
	/* Without a monitor, the bond takes every member to be up. */
	member->is_up = !strcmp(text, "up") && !netdev_lacks_carrier(member->name);
	textfile_read(text, sizeof(text), SYSFS_NETDEV "bonding_slave/state", member->name);
	member->is_standby = strstr(mode, "active-backup") && !strcmp(text, "backup");
	member->is_outside = !textfile_number(&active, SYSFS_NETDEV "bonding/ad_aggregator",
					      bond) &&
			     !textfile_number(&own, SYSFS_NETDEV "bonding_slave/ad_aggregator_id",
					      member->name) &&
			     own != active;
}

bool bond_of(struct bond *bond, const char *netdev)
{
	char names[MOST_BOND_MEMBERS * IF_NAMESIZE], mode[32], *rest = names, *name;

	*bond = (struct bond){ .is_one_port = true };
	if (!netdev)
		return false;
	if (!*path_target(bond->name, IF_NAMESIZE, SYSFS_NETDEV "master", netdev) ||
	    !path_exists(SYSFS_NETDEV "bonding_slave", netdev))
		snprintf(bond->name, IF_NAMESIZE, "%s", netdev);
	if (textfile_read(names, sizeof(names), SYSFS_NETDEV "bonding/slaves", bond->name))
		return false;
	textfile_read(mode, sizeof(mode), SYSFS_NETDEV "bonding/mode", bond->name);
	while (bond->count < MOST_BOND_MEMBERS && (name = strsep(&rest, " ")) && *name) {
		struct bond_member *member = &bond->members[bond->count++];

		snprintf(member->name, IF_NAMESIZE, "%s", name);
		read_member(member, bond->name, mode);
	}
	/* mlx5 names whichever member is active, which need not be the device's own function. */
	for (size_t i = 0, devices = 0; i < bond->count; i++) {
		devices += path_exists(SYSFS_NETDEV "device/infiniband", bond->members[i].name);
		bond->is_one_port = devices < 2;
	}
	return true;
}

const struct bond *bond_or_alone(struct bond *bond, const char *netdev)
{
	if (!bond_of(bond, netdev) || !bond->is_one_port) {
		*bond = (struct bond){ .count = 1, .members[0].is_up = true };
		snprintf(bond->name, IF_NAMESIZE, "%s", netdev);
		snprintf(bond->members[0].name, IF_NAMESIZE, "%s", netdev);
	}
	return bond;
}
