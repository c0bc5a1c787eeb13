/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef EVENT_MAD_CONTENTS_H
#define EVENT_MAD_CONTENTS_H

#include "mad/decoded.h"

/* The fields that matter most, for the one line of text. */
void mad_print_main_fields(const struct decoded_mad *decoded);

/* What follows the line: every field with -d or -j, and the bytes with -r. */
void mad_print_contents(const struct decoded_mad *decoded);

#endif
