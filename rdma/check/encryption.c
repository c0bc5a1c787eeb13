// SPDX-License-Identifier: GPL-2.0-only
/* Whether optional counters keep the port's packets from its IPsec or MACsec offload. */
#include "check/check.h"
#include "counters/hazards.h"

static void check_encryption(struct checked_port *checked)
{
	const struct scope scope = { .kernel = checked->device->kernel };
	struct hazard hazard;
	int result;

	if (!speaks(checked, "roce"))
		return;
	result = hazard_to_encryption(
		&(struct target){ &scope, checked->device, checked->number, NULL }, &hazard);
	if (result == HAZARD)
		cure(found(checked, LEVEL_FAIL, "%s", hazard.cause), "%s", hazard.cure);
	else if (result)
		found(checked, LEVEL_UNCHECKED,
		      "Cannot tell whether optional counters bypass IPsec or MACsec offload: %s.",
		      hazard_doubt(result));
	else
		found(checked, LEVEL_OK, "No optional counter bypasses IPsec or MACsec offload.");
}

const struct check encryption_check = { .of_port = check_encryption };
