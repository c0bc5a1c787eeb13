/* SPDX-License-Identifier: GPL-2.0-only */
/* A port's QPs: whose each is, and which counter it is bound to. */
#ifndef COUNTERS_QP_SURVEY_H
#define COUNTERS_QP_SURVEY_H

#include "kernel/device.h"

/* No QP or counter has this number. */
#define NOT_GIVEN UINT64_MAX

struct qp_survey {
	struct surveyed_qp {
		uint32_t number;
		uint32_t thread, process; /* 0 if not known, as for the kernel's */
		uint64_t counter;	  /* NOT_GIVEN if it is not bound */
	} * qps;
	size_t count;
	struct id_map places; /* by number, the index plus 1 */
	const struct device *device;
};

/* Both return 0 or a negative errno, and leave something for qp_survey_free(). */
int qp_survey_take(struct qp_survey *survey, const struct device *device, uint32_t port);

/* Only the QPs that are bound, and not whose they are. */
int qp_survey_counters(struct qp_survey *survey, const struct device *device, uint32_t port);
void qp_survey_free(struct qp_survey *survey);

#endif
