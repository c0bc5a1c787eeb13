// SPDX-License-Identifier: GPL-2.0-only
#include "base/bytes.h"
#include "collect/counters/counters.h"
#include "collect/stream.h"

#define STEADY_AFTER_NS (10 * NS_PER_SECOND)

/* One of the link's is steady only if it has been read again since. */
static bool has_turned(const struct rises *rises, const struct counter *counter, bool to_rising)
{
	const struct rise *rise = counter->history;
	uint64_t read_ns = counter->origin == FROM_PORT_COUNTERS ? rises->link_counters_ns :
			   counter->origin == FROM_ETHTOOL	 ? rises->ethernet_ns :
								   rises->sampler.time_ns;

	if (to_rising)
		return !rise->is_said_to_rise && rise->latest > rise->told;
	return rise->is_said_to_rise && read_ns > rise->latest_ns + STEADY_AFTER_NS;
}

static void report_turns(const struct collector *self, const struct counter_set *set,
			 bool to_rising)
{
	struct event_link link = { set->device_index, .port = set->port };
	struct event_count counts[MOST_RISES + 1] = { 0 };
	unsigned int symptoms = 0;
	struct event event;
	size_t count = 0;

	memcpy(link.name, set->device_name, sizeof(link.name));
	event_init_at(&event, to_rising ? "[COUNTERS_RISING]" : "[COUNTERS_STEADY]",
		      to_rising ? SEVERITY_WARNING : SEVERITY_NOTICE, &link);
	for_each_rise(rise, counter, set) {
		if (count == MOST_RISES || !has_turned(&self->stream->rises, counter, to_rising))
			continue;
		counts[count++] = (struct event_count){ counter->name, rise->latest - rise->told };
		symptoms |= rise->symptom;
		event.fault = hash_mix(event.fault, counter - set->counters + 1);
		rise->is_said_to_rise = to_rising;
		if (!to_rising)
			rise->told = rise->latest;
	}
	event.cause = to_rising ? symptoms_meaning(symptoms) : NULL;
	event_add(&event, EVENT_COUNTS, .key = "counters", .counts = counts);
	if (count)
		collector_emit(self, &event);
}

static int counters_poll(void *self)
{
	struct stream *stream = ((struct collector *)self)->stream;

	if (rises_sample(&stream->rises, &stream->scope, stream->is_draining))
		return -1;
	for_each_in(set, stream->rises.sampler.sets, stream->rises.sampler.count) {
		report_turns(self, *set, true);
		report_turns(self, *set, false);
	}
	return 0;
}

static int counters_start(void *self, char reason[COLLECTOR_REASON_SIZE] __maybe_unused)
{
	return counters_poll(self);
}

const struct collector_type counters_collector = {
	"counters",
	sizeof(struct collector),
	.start = counters_start,
	.poll = counters_poll,
};
