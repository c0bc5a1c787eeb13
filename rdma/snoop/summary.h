/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SNOOP_SUMMARY_H
#define SNOOP_SUMMARY_H

#include "mad/record.h"

/* One line, or one JSON object. */
void summary_print(const struct mad_record *record);

#endif
