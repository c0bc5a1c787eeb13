// SPDX-License-Identifier: GPL-2.0-only
#include "base/memory.h"
#include "collect/rises.h"
#include "sys/loop.h"

/* A sample of mlx5's counters costs up to three firmware commands, one of the link's twelve, and its Ethernet's 45. */
#define IDLE_INTERVAL_NS (19 * NS_PER_SECOND / 10)
#define URGENT_INTERVAL_NS (NS_PER_SECOND / 10)
#define LINK_INTERVAL_NS (30 * NS_PER_SECOND)
#define ETHERNET_INTERVAL_NS (60 * NS_PER_SECOND)

/* Retries take seconds to run out, and a counter rises before and after that. */
#define RECENT_NS (10 * NS_PER_SECOND)

static void follow(struct counter *counter, uint64_t time_ns)
{
	struct rise *rise = counter->history;

	if (!rise) {
		rise = counter->history = zeroed(sizeof(*rise));
		rise->symptom = counter_symptom(counter->name);
	}
	if (time_ns - MAX(rise->latest_ns, rise->kept_ns) > RECENT_NS)
		rise->before_recent = rise->latest;
	if (counter->growth > rise->latest) {
		rise->latest = counter->growth;
		rise->latest_ns = time_ns;
	}
}

int rises_sample(struct rises *rises, const struct scope *scope, bool is_urgent)
{
	struct sampler *sampler = &rises->sampler;
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	if (!sampler->takes_ports) {
		*sampler = (struct sampler){ *scope, .takes_ports = true, .takes_ethernet = true,
					     .keeps_quiet_of_gone = true };
		selection_add(&sampler->selection, "errors");
	} else if (now_ns - sampler->time_ns <
		   (is_urgent ? URGENT_INTERVAL_NS : IDLE_INTERVAL_NS)) {
		return devices_load(scope->kernel);
	}
	sampler->skips_link_counters = now_ns - rises->link_counters_ns < LINK_INTERVAL_NS;
	if (!sampler->skips_link_counters)
		rises->link_counters_ns = now_ns;
	sampler->skips_ethernet = now_ns - rises->ethernet_ns < ETHERNET_INTERVAL_NS;
	if (!sampler->skips_ethernet)
		rises->ethernet_ns = now_ns;
	if (sampler_take(sampler))
		return -1;
	for_each_in(set, sampler->sets, sampler->count)
		for_each_in(counter, (*set)->counters, (*set)->count)
			if (counter->is_error && counter->growth)
				follow(counter, (*set)->time_ns);
	return 0;
}

int rises_end(struct rises *rises)
{
	return sampler_end(&rises->sampler);
}

const struct counter_set *rises_of(const struct rises *rises, uint32_t device_index, uint32_t port)
{
	for_each_in(set, rises->sampler.sets, rises->sampler.count)
		if ((*set)->device_index == device_index && (*set)->port == port)
			return *set;
	return NULL;
}

uint64_t rises_total(const struct counter_set *set, unsigned int symptoms)
{
	uint64_t total = 0;

	for_each_rise(rise, counter, set)
		total += rise->symptom & symptoms ? rise->latest : 0;
	return total;
}

unsigned int rises_recent(const struct counter_set *set, struct event_count counts[MOST_RISES + 1])
{
	unsigned int symptoms = 0;
	size_t count = 0;

	for_each_rise(rise, counter, set) {
		if (rise->latest == rise->before_recent || count == MOST_RISES)
			continue;
		counts[count++] = (struct event_count){ counter->name,
							rise->latest - rise->before_recent };
		symptoms |= rise->symptom;
	}
	counts[count].name = NULL;
	return symptoms;
}

bool rises_can_show(const struct counter_set *set, enum symptom symptom)
{
	for (size_t i = 0; set && i < set->count; i++)
		if (counter_symptom(set->counters[i].name) == symptom)
			return true;
	return false;
}

void rises_keep(const struct counter_set *set)
{
	for_each_rise(rise, counter, set)
		rise->kept_ns = set->time_ns;
}

void rises_forget(const struct counter_set *set)
{
	for_each_rise(rise, counter, set)
		rise->before_recent = rise->latest;
}
