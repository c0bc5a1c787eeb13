// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "collect/mad/skipped.h"
#include "print/diag.h"

static const struct {
	const char *text;
	bool may_hide_mad;
} meanings[VERDICTS] = {
	[VERDICT_CUT_MAD] = { "cut off within a MAD's header by the snap length", true },
	[VERDICT_DATA] = { "of RDMA data", false },
	[VERDICT_CUT] = { "cut off by the snap length, too early to tell", true },
	[VERDICT_TOO_DEEP] = { "in too many tunnels", true },
	[VERDICT_UNKNOWN_TUNNEL] = { "in an unknown kind of tunnel", true },
	/* The first of these has had its warning. */
	[VERDICT_UNKNOWN_LINK] = { "of an unknown link type", false },
	[VERDICT_NOT_RDMA] = { "of neither RDMA nor a known tunnel", false },
};

void skipped_add(struct skipped *skipped, enum verdict verdict, struct clue clue)
{
	struct skipped_kind *kind = &skipped->kinds[verdict];

	if (!kind->count++ && verdict == VERDICT_UNKNOWN_LINK)
		notice("Warning: %s%u is not one that carries MADs; skipping its packets.",
		       clue.name, clue.number);
	if (!clue.name)
		return;
	if (!kind->clue_lead)
		kind->clue = clue;
	if (kind->clue.name == clue.name && kind->clue.number == clue.number)
		kind->clue_lead++;
	else
		kind->clue_lead--;
}

static const char *describe(struct skipped *skipped, bool only_hiding)
{
	char *end = skipped->reason;

	for (size_t i = 0; i < VERDICTS; i++) {
		const struct skipped_kind *kind = &skipped->kinds[i];

		if (!kind->count || (only_hiding && !meanings[i].may_hide_mad))
			continue;
		end += sprintf(end, "%s%" PRIu64 " packet%s %s", end == skipped->reason ? "" : "; ",
			       kind->count, kind->count == 1 ? "" : "s", meanings[i].text);
		if (kind->clue.name)
			end += sprintf(end,
				       strstr(kind->clue.name, "0x") ? ", such as %s%04x" :
								       ", such as %s%u",
				       kind->clue.name, kind->clue.number);
	}
	return end == skipped->reason ? NULL : skipped->reason;
}

const char *skipped_reason(struct skipped *skipped)
{
	return describe(skipped, false);
}

void skipped_warn(struct skipped *skipped)
{
	if (describe(skipped, true))
		notice("Warning: there may be more MADs in %s.", skipped->reason);
}
