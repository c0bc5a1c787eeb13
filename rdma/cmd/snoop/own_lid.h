/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_OWN_LID_H
#define SNOOP_OWN_LID_H

#include "mad/record.h"

/* The MAD layer knows only the peer's LID. This adds the port's own, as it is about now. */
void own_lid_fill(struct mad_record *record);

#endif
