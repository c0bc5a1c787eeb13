/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding a call's device and the cause of its failure, where its caller was. */
#ifndef COLLECT_VERBS_JUDGE_H
#define COLLECT_VERBS_JUDGE_H

#include "collect/verbs/devices.h"

/* Sets the call's link and, if there is a @cause and the facts show one, that. Returns 0 or -1. */
int judge_call(struct call *call, struct cause *cause);

#endif
