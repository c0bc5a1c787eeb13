// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/memory.h"
#include "counters/qp_survey.h"
#include "kernel/each_object.h"
#include "kernel/owners.h"
#include "kernel/schema.h"

static struct surveyed_qp *qp_of(struct qp_survey *survey, uint32_t number)
{
	uintptr_t place = (uintptr_t)id_map_get(&survey->places, number);

	if (place)
		return &survey->qps[place - 1];
	*append(survey->qps, survey->count) = (struct surveyed_qp){ .number = number,
								    .counter = NOT_GIVEN };
	id_map_set(&survey->places, number, (void *)(uintptr_t)survey->count);
	return &survey->qps[survey->count - 1];
}

static void note_counter(const struct attrs *counter, const struct counter_qps *qps, void *survey)
{
	for (size_t i = 0; i < qps->count; i++)
		qp_of(survey, qps->numbers[i])->counter = attrs_uint(counter,
								     ATTR(STAT_COUNTER_ID));
}

static void note_qp(const struct attrs *attrs, const struct counter_qps *qps __maybe_unused,
		    void *context)
{
	struct qp_survey *survey = context;
	struct surveyed_qp *qp = qp_of(survey, attrs_uint(attrs, ATTR(RES_LQPN)));

	qp->thread = attrs_uint(attrs, ATTR(RES_PID));
	qp->process = object_process(survey->device, attrs);
}

int qp_survey_counters(struct qp_survey *survey, const struct device *device, uint32_t port)
{
	*survey = (struct qp_survey){ .device = device };
	return dump_each(&(struct dump){ .kind = &qp_counter_kind, .device = device, .port = port },
			 note_counter, survey);
}

int qp_survey_take(struct qp_survey *survey, const struct device *device, uint32_t port)
{
	return qp_survey_counters(survey, device, port) ?:
		       dump_each(&(struct dump){ &qp_kind, device, port, .driver_details = true },
				 note_qp, survey);
}

void qp_survey_free(struct qp_survey *survey)
{
	free(survey->qps);
	id_map_free(&survey->places, NULL);
}
