// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "counters/counter_set.h"

const char *const slow_side_names[] = {
	[SLOW_HOST] = "host", [SLOW_NETWORK] = "network", [SLOW_HOST | SLOW_NETWORK] = "both"
};

struct counter_set *counter_set_new(void)
{
	struct counter_set *set = zeroed(sizeof(*set));

	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		snprintf(set->traffic[i].name, COUNTER_NAME_SIZE, "%s", traffic_names[i]);
	set->errors = (struct counter){ .name = "errors", .is_error = true };
	return set;
}

void counter_set_free(struct counter_set *set)
{
	for (size_t i = 0; i < set->count; i++)
		free(set->counters[i].history);
	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		free(set->traffic[i].history);
	free(set->errors.history);
	free(set->counters);
	free(set);
}

/* The kernel lists them in the same order each time, so the search starts behind the last hit. */
struct counter *counter_set_find(struct counter_set *set, const char *name)
{
	for (size_t i = 0; i < set->count; i++) {
		size_t place = (set->next_guess + i) % set->count;

		if (!strncmp(set->counters[place].name, name, COUNTER_NAME_SIZE - 1)) {
			set->next_guess = place + 1;
			return &set->counters[place];
		}
	}
	return NULL;
}

/* Each driver lists an original before its copy. */
static bool is_copy(struct counter_set *set, const char *name)
{
	for (const struct counter_copy *copy = counter_copies; copy->name; copy++)
		if (!strcmp(name, copy->name) && counter_set_find(set, copy->original))
			return true;
	return false;
}

struct counter *counter_set_add(struct counter_set *set, const char *name)
{
	enum counter_role role = counter_role(name);
	struct counter counter = { .is_copy = is_copy(set, name), .is_level = role == ROLE_LEVEL };

	counter.congestion = role == ROLE_HOST_CONGESTION    ? SLOW_HOST :
			     role == ROLE_NETWORK_CONGESTION ? SLOW_NETWORK :
							       0;
	counter.had_value = set->starts_at_zero;
	counter.is_error = role == ROLE_ERROR && !counter.is_copy;
	snprintf(counter.name, sizeof(counter.name), "%s", name);
	*append(set->counters, set->count) = counter;
	return &set->counters[set->count - 1];
}

struct counter *counter_set_find_any(struct counter_set *set, const char *name)
{
	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		if (!strcmp(name, traffic_names[i]))
			return &set->traffic[i];
	return strcmp(name, set->errors.name) ? counter_set_find(set, name) : &set->errors;
}

void counter_set_begin(struct counter_set *set, uint64_t time_ns)
{
	set->interval_ns = set->time_ns ? time_ns - set->time_ns : 0;
	set->time_ns = time_ns;
	for (size_t i = 0; i < set->count; i++) {
		struct counter *counter = &set->counters[i];

		counter->had_value = counter->has_value;
		counter->has_value = counter->has_rate = false;
	}
}

/*
 * A wrap cannot be told from a reset, so a fall has no rate. A driver may give zeros
 * while its device restarts, so a return to about the old level counts from there.
 */
void counter_set_take(struct counter_set *set, struct counter *counter, uint64_t value)
{
	bool has_fallen = counter->had_value && value < counter->value;
	bool is_back = value >= counter->fell_from && value / 2 < counter->fell_from;
	uint64_t gain = value -
			(is_back ? MAX(counter->fell_from, counter->value) : counter->value);

	counter->is_stuck = counter->origin == FROM_PORT_COUNTERS && !counter->is_copy &&
			    sysfs_counter_is_stuck(counter->name, value);
	counter->has_rate = counter->had_value && set->interval_ns && !has_fallen &&
			    !counter->is_stuck && !counter->is_level;
	counter->step = counter->has_rate ? gain : 0;
	counter->growth += counter->step;
	if (!counter->had_value && counter->was_read && !counter->is_level &&
	    value > counter->value)
		counter->growth += gain;
	if (counter->has_rate)
		counter->rate = (double)gain * 1e9 / (double)set->interval_ns;
	if (has_fallen)
		counter->fell_from = counter->value;
	else if (value)
		counter->fell_from = 0;
	counter->value = value;
	counter->has_value = counter->was_read = true;
}

static struct counter *find_prefixed(struct counter_set *set, const char *prefix, const char *name)
{
	char whole[COUNTER_NAME_SIZE];

	snprintf(whole, sizeof(whole), "%s%s", prefix, name);
	return counter_set_find(set, whole);
}

/* Not without the first part, the flushes: bnxt_re has such totals too, and no remainder. */
static void derive_remainder(struct counter_set *set, const struct counter_remainder *remainder,
			     const char *prefix)
{
	const struct counter *total = find_prefixed(set, prefix, remainder->total);
	char name[COUNTER_NAME_SIZE];
	struct counter *rest;
	uint64_t value;

	if (!total || !total->has_value || !find_prefixed(set, prefix, remainder->parts[0]))
		return;
	value = total->value;
	for (const char *const *each = remainder->parts; *each; each++) {
		const struct counter *part = find_prefixed(set, prefix, *each);

		value -= part ? MIN(value, part->value) : 0;
	}
	snprintf(name, sizeof(name), "%s%s", prefix, remainder->name);
	rest = counter_set_find(set, name) ?: counter_set_add(set, name);
	rest->origin = FROM_OTHERS;
	counter_set_take(set, rest, value);
}

void counter_set_derive(struct counter_set *set)
{
	for (const struct counter_remainder *each = counter_remainders; each->name; each++) {
		derive_remainder(set, each, "");
		derive_remainder(set, each, REPRESENTOR_PREFIX);
	}
}

static void add_traffic(struct counter *sum, const struct counter *part, unsigned int scale)
{
	sum->has_value &= part && part->has_value && !part->is_stuck;
	sum->has_rate &= part && part->has_rate;
	if (part) {
		sum->value += part->value * scale;
		sum->rate += part->rate * scale;
	}
}

/* Any source will do for a rate. A total must not jump, so only the best one gives that. */
static void derive_traffic(struct counter_set *set, enum traffic kind)
{
	struct counter *traffic = &set->traffic[kind];
	bool is_best = true;

	traffic->has_value = traffic->has_rate = false;
	for (size_t i = 0; i < driver_counter_rows && !traffic->has_rate; i++) {
		const struct traffic_source *source = &driver_counters[i].traffic[kind];
		const struct counter *part = source->name ? counter_set_find(set, source->name) :
							    NULL;
		struct counter sum = { .has_value = true, .has_rate = true };

		if (!part)
			continue;
		add_traffic(&sum, part, source->counts_words ? 4 : 1);
		if (source->plus)
			add_traffic(&sum, counter_set_find(set, source->plus), 1);
		traffic->has_rate = sum.has_rate;
		traffic->rate = sum.rate;
		if (is_best) {
			traffic->has_value = sum.has_value;
			traffic->value = sum.value;
		}
		is_best = false;
	}
}

void counter_set_end(struct counter_set *set)
{
	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		derive_traffic(set, kind);

	set->starts_at_zero = false;
	set->errors.has_rate = false;
	set->errors.rate = 0;
	for (size_t i = 0; i < set->count; i++) {
		if (set->counters[i].is_error && set->counters[i].has_rate) {
			set->errors.has_rate = true;
			set->errors.rate += set->counters[i].rate;
		}
	}
}

unsigned int counter_set_slow_sides(const struct counter_set *set)
{
	unsigned int sides = 0;

	for_each_in(counter, set->counters, set->count)
		sides |= counter->has_rate && counter->step ? counter->congestion : 0;
	return sides;
}
