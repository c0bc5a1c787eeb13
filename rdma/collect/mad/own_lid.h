/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COLLECT_MAD_OWN_LID_H
#define COLLECT_MAD_OWN_LID_H

#include "kernel/nldev.h"
#include "mad/record.h"

struct own_lids {
	struct kernel *kernel;
	struct id_map by_link;
	bool has_failed;
};

/* The MAD layer knows only the peer's LID. This adds the port's own, as it is about now. */
void own_lid_fill(struct own_lids *lids, struct mad_record *record);

#endif
