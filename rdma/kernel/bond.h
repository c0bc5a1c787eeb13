/* SPDX-License-Identifier: GPL-2.0-only */
/* The bond that an interface is, or is a member of, from sysfs. */
#ifndef KERNEL_BOND_H
#define KERNEL_BOND_H

#include <net/if.h>

#include "base/util.h"

#define MOST_BOND_MEMBERS 16

struct bond {
	char name[IF_NAMESIZE];
	bool is_one_port; /* its members share one RDMA device, as with mlx5_bond_0 */
	size_t count;
	struct bond_member {
		char name[IF_NAMESIZE];
		bool is_up;
		bool is_standby; /* in active-backup mode */
		bool is_outside; /* of the aggregator that LACP has made active */
	} members[MOST_BOND_MEMBERS];
};

/* False if there is none. @netdev may be NULL. */
bool bond_of(struct bond *bond, const char *netdev);

/* The members that a port with that interface uses, or else the interface alone. Returns @bond. */
const struct bond *bond_or_alone(struct bond *bond, const char *netdev);

#endif
