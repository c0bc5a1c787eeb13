// SPDX-License-Identifier: GPL-2.0-only
/* Retries take seconds to run out, and a counter rises before and after that. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "collect/qp/causes.h"

#define RECENT_NS (10 * NS_PER_SECOND)

struct rise {
	uint64_t before, latest; /* the counter's growth */
	uint64_t latest_ns;
};

void rising_follow(struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->count; i++) {
		struct counter_set *set = sampler->sets[i];

		for_each_in(counter, set->counters, set->count) {
			struct rise *rise;

			if (!counter->is_error || !counter->growth)
				continue;
			rise = counter->history = counter->history ?: zeroed(sizeof(*rise));
			if (set->time_ns - rise->latest_ns > RECENT_NS)
				rise->before = rise->latest;
			if (counter->growth > rise->latest)
				*rise = (struct rise){ rise->before, counter->growth,
						       set->time_ns };
		}
	}
}

bool rising_now(const struct sampler *sampler, uint32_t device_index)
{
	for (size_t i = 0; i < sampler->count; i++)
		if (sampler->sets[i]->device_index == device_index &&
		    sampler->sets[i]->errors.rate > 0)
			return true;
	return false;
}

void rising_list(const struct sampler *sampler, uint32_t device_index, uint32_t port,
		 struct event_count rises[MOST_RISES + 1])
{
	size_t count = 0;

	for (size_t i = 0; i < sampler->count; i++) {
		const struct counter_set *set = sampler->sets[i];

		for (size_t j = 0;
		     set->device_index == device_index && set->port == port && j < set->count;
		     j++) {
			const struct rise *rise = set->counters[j].history;

			if (rise && rise->latest != rise->before && count < MOST_RISES)
				rises[count++] = (struct event_count){
					set->counters[j].name, rise->latest - rise->before
				};
		}
	}
	rises[count].name = NULL;
}

void rising_forget(struct sampler *sampler, uint32_t device_index)
{
	for (size_t i = 0; i < sampler->count; i++) {
		const struct counter_set *set = sampler->sets[i];

		for (size_t j = 0; set->device_index == device_index && j < set->count; j++) {
			struct rise *rise = set->counters[j].history;

			if (rise)
				rise->before = rise->latest;
		}
	}
}

static const char *risen_counters(struct qp_failure *failure)
{
	size_t length = 0;

	for (const struct event_count *rise = failure->rises;
	     rise->name && length < sizeof(failure->text); rise++)
		length += snprintf(failure->text + length, sizeof(failure->text) - length,
				   "%s%s +%" PRIu64, length ? " " : "", rise->name, rise->count);
	return length ? failure->text : NULL;
}

const char *qp_cause(struct qp_failure *failure)
{
	/* The first that finds a fault gives the cause. */
	static const char *(*const causes[])(struct qp_failure * failure) = { risen_counters };
	const char *cause = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(causes) && !cause; i++)
		cause = causes[i](failure);
	return cause;
}
