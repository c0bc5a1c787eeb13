/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables at the end of a capture: by class and attribute, and the peers that failed most. */
#ifndef SNOOP_SUMMARY_H
#define SNOOP_SUMMARY_H

#include "cmd/snoop/sighting.h"

#ifndef SUMMARY_MAX_KINDS
#define SUMMARY_MAX_KINDS 256
#define SUMMARY_MAX_PEERS 4096
#endif

void summary_count(const struct sighting *sighting);
void summary_print(void);
void summary_forget(void);

#endif
