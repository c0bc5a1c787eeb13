// SPDX-License-Identifier: GPL-2.0-only
#include "counters/unbound.h"

uint64_t unbound_value(const struct counter_set *unbound, struct counter *counter,
		       uint64_t port_value, struct counter_set *const *sets, size_t count)
{
	bool starts_anew = !counter->had_value || port_value < counter->port_value;

	counter->port_value = port_value;
	if (starts_anew) {
		counter->bound_value = 0;
		counter->had_value = false;
		return port_value;
	}
	for (size_t i = 0; i < count; i++) {
		struct counter_set *set = sets[i];
		const struct counter *bound;

		if (!set->is_qp || !set->is_present || set->device_index != unbound->device_index ||
		    set->port != unbound->port)
			continue;
		bound = counter_set_find(set, counter->name);
		counter->bound_value += bound && bound->has_rate ? bound->step : 0;
	}
	/* They were read later than the port, and can be ahead of it until the next sample. */
	return MAX(port_value - MIN(port_value, counter->bound_value), counter->value);
}
