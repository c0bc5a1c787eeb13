/* SPDX-License-Identifier: GPL-2.0-only */
/* Calls that libraries fail on purpose, to find out what a device can do. */
#ifndef COLLECT_VERBS_EXPECTED_H
#define COLLECT_VERBS_EXPECTED_H

#include "probe/bpf/verbs.h"

/* A sentence that says what the failure is for, or NULL if it is an error. */
const char *expected_by_itself(const struct verb_call *call);

/* Whether the thread's next calls may yet show that a failure was expected. */
bool may_be_retried(const struct verb_call *call);
bool is_retry(const struct verb_call *failed, const struct verb_call *next);

#define EXPECTED_BY_RETRY "The library then asked for less, and got it."

#endif
