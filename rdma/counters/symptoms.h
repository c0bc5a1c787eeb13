/* SPDX-License-Identifier: GPL-2.0-only */
/* What a rise of an error counter says about the QPs of its port. */
#ifndef COUNTERS_SYMPTOMS_H
#define COUNTERS_SYMPTOMS_H

#include "base/util.h"

enum symptom {
	SYMPTOM_UNKNOWN = 1 << 0,
	SYMPTOM_TIMEOUT = 1 << 1,
	SYMPTOM_NOT_READY = 1 << 2,
	SYMPTOM_NO_BUFFER = 1 << 3,
	SYMPTOM_LOSS = 1 << 4,
	SYMPTOM_PHYSICAL = 1 << 5,
	SYMPTOM_LINK_DOWNED = 1 << 6,
	SYMPTOM_DISCARDS = 1 << 7,
	SYMPTOM_PARTITION = 1 << 8,
	/* Each count of these is a QP that has failed. */
	SYMPTOM_TIMEOUTS_EXCEEDED = 1 << 9,
	SYMPTOM_NOT_READY_EXCEEDED = 1 << 10,
	SYMPTOM_ACCESS_REFUSED = 1 << 11,
	SYMPTOM_REQUEST_REFUSED = 1 << 12,
	SYMPTOM_BAD_ACCESS = 1 << 13,
	SYMPTOM_TOO_LONG = 1 << 14,
	SYMPTOM_FAILED_COMPLETION = 1 << 15,
};

#define SYMPTOMS_OF_RETRY (SYMPTOM_TIMEOUT | SYMPTOM_NOT_READY)
#define SYMPTOMS_OF_FAILURE (~(SYMPTOM_TIMEOUTS_EXCEEDED - 1U))
#define ALL_SYMPTOMS (~0U)

/* Of a counter of errors. */
enum symptom counter_symptom(const char *name);

/* A sentence for the most telling of them. NULL if none is known. */
const char *symptoms_meaning(unsigned int symptoms);

#endif
