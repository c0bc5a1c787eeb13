// SPDX-License-Identifier: GPL-2.0-only
/* Whether jobs get a partition in which they can reach each other. Two limited members cannot. */
#include <stdlib.h>

#include "check/facts.h"

/* Clients of storage are often limited members on purpose, through adapters of their own. */
static bool may_be_for_storage(const struct checked_port *checked)
{
	char kind[KIND_SIZE], other_kind[KIND_SIZE];
	bool has_other = false;

	kind_of(kind, checked);
	for_each_working_port(other, checked->node)
	{
		if (!speaks(other, "ib") || !first_full_pkey(other, &(size_t){ 0 }))
			continue;
		if (!strcmp(kind, kind_of(other_kind, other)))
			return false;
		has_other = true;
	}
	return has_other && !checked->node->expected->link_count;
}

static void check_pkey(struct checked_port *checked)
{
	const char *setting = getenv("NCCL_IB_PKEY");
	size_t index = setting ? strtoul(setting, NULL, 0) : 0, full_index;
	uint16_t pkey, full;
	int err;

	if (!speaks(checked, "ib"))
		return;
	err = sysfs_pkey(checked->device, checked->number, 0, &pkey);
	if (err) {
		found(checked, LEVEL_UNCHECKED, "Cannot read the P_Keys in sysfs: %s.",
		      strerror(-err));
		return;
	}
	sysfs_pkey(checked->device, checked->number, index, &pkey);
	full = first_full_pkey(checked, &full_index);
	if (pkey > FULL_MEMBER)
		found(checked, LEVEL_OK, "P_Key index %zu is 0x%04x, a full member.", index, pkey);
	else if (full)
		cure(found(checked, LEVEL_WARNING,
			   "P_Key index %zu, which NCCL uses, is 0x%04x, %s; the full member 0x%04x is at index %zu.",
			   index, pkey, pkey % FULL_MEMBER ? "a limited member" : "an empty entry",
			   full, full_index),
		     "Set NCCL_IB_PKEY=%zu. UCX finds it by itself.", full_index);
	else
		cure(found(checked, may_be_for_storage(checked) ? LEVEL_WARNING : LEVEL_FAIL,
			   "The port is a full member of no partition, and so cannot reach another limited member."),
		     "Have the subnet manager put the port into the jobs' partition.");
}

const struct check pkey_check = { .of_port = check_pkey, .needs_link = true };
