/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping the table of QPs in step with the verbs that make, move and end them. */
#ifndef COLLECT_VERBS_FOLLOW_H
#define COLLECT_VERBS_FOLLOW_H

#include "collect/verbs/devices.h"

/* Also gives @call what is known of its QP from before. Returns -1 if the devices cannot be read. */
int follow_call(struct stream *stream, struct call_devices *devices, struct verb_call *call);

/* For a sample that is no call. */
void follow_news(struct qp_table *table, const struct verb_call *news);

#endif
