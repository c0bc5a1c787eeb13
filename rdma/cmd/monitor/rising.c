// SPDX-License-Identifier: GPL-2.0-only
/* Retries take seconds to run out, and a counter rises before and after that. */
#include "base/memory.h"
#include "cmd/monitor/rising.h"
#include "print/print.h"

#define RECENT_NS (10 * NS_PER_SECOND)

struct rise {
	uint64_t before, latest; /* the counter's growth */
	uint64_t latest_ns;
};

void rising_follow(struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->count; i++) {
		struct counter_set *set = sampler->sets[i];

		for (struct counter *counter = set->counters;
		     counter && counter < set->counters + set->count; counter++) {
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

void rising_print(const struct sampler *sampler, uint32_t device_index, uint32_t port)
{
	bool has_any = false;

	print_key_as("counters", "");
	print_object_begin();
	for (size_t i = 0; i < sampler->count; i++) {
		const struct counter_set *set = sampler->sets[i];

		for (size_t j = 0;
		     set->device_index == device_index && set->port == port && j < set->count;
		     j++) {
			const struct rise *rise = set->counters[j].history;

			if (!rise || rise->latest == rise->before)
				continue;
			print_text(has_any ? " " : " likely cause: ");
			print_key(set->counters[j].name);
			print_text("+");
			print_uint(rise->latest - rise->before);
			has_any = true;
		}
	}
	print_object_end();
	if (!has_any)
		print_text(" cause unknown: no error counter rose");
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
