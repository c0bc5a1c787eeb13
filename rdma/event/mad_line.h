/* SPDX-License-Identifier: GPL-2.0-only */
/* A MAD's part of an event's line, or of its JSON object. */
#ifndef EVENT_MAD_LINE_H
#define EVENT_MAD_LINE_H

#include "event/event.h"

/* Who asked whom for what. */
void mad_print_header(const struct decoded_mad *decoded);
/* How long it took, and how it ended. */
void mad_print_outcome(const struct event *event);

#endif
