// SPDX-License-Identifier: GPL-2.0-only
/* A bond stays up when it loses a member, and so does its port. */
#include "check/rails/rails.h"
#include "kernel/bond.h"

void rails_check_bond(struct checked_port *checked)
{
	size_t before = checked->count;
	struct word_list names = { 0 };
	struct bond bond;

	if (!bond_of(&bond, port_netdev(checked->port)))
		return;
	for_each_in(member, bond.members, bond.count) {
		word_list_add(&names, member->name);
		if (!member->is_up)
			cure(found(checked, LEVEL_FAIL, "The bond %s has lost its member %s.",
				   bond.name, member->name),
			     CHECK_THE_CABLE);
		else if (member->is_outside)
			cure(found(checked, LEVEL_WARNING,
				   "%s is up, but LACP has left it out of the active aggregator of %s.",
				   member->name, bond.name),
			     "Check that the switch has both ports in one LAG.");
	}
	if (checked->count == before)
		found(checked, LEVEL_OK, "Each member of the bond %s is up: %.280s.", bond.name,
		      names.text);
}
