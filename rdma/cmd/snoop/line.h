/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_LINE_H
#define SNOOP_LINE_H

#include "cmd/snoop/sighting.h"

/* Who asked whom for what, and how it ended: one line, or one JSON object. */
void line_print(const struct sighting *sighting);

#endif
