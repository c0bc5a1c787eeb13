/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_DETAILS_H
#define SNOOP_DETAILS_H

#include "cmd/snoop/sighting.h"

/* The fields that matter most, for the one line of text. */
void details_print_brief(const struct sighting *sighting);

/* What follows the line: every field with -d or -j, and the bytes with -r. */
void details_print(const struct sighting *sighting);

#endif
