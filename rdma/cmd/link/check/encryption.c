// SPDX-License-Identifier: GPL-2.0-only
/* Whether optional counters keep the port's packets from its IPsec or MACsec offload. */
#include "cmd/link/check/check.h"
#include "counters/hazards.h"

void check_encryption(const struct subject *subject)
{
	const struct scope scope = { .kernel = subject->device->kernel };
	struct hazard hazard;
	int result;

	if (!speaks(subject, "roce"))
		return;
	result = hazard_to_encryption(
		&(struct target){ &scope, subject->device, subject->report->port, NULL }, &hazard);
	if (result == HAZARD)
		cure(found(subject, LEVEL_FAIL, "%s", hazard.cause), "%s", hazard.cure);
	else if (result)
		found(subject, LEVEL_UNCHECKED,
		      "Cannot tell whether optional counters bypass IPsec or MACsec offload: %s.",
		      hazard_doubt(result));
	else
		found(subject, LEVEL_OK, "No optional counter bypasses IPsec or MACsec offload.");
}
