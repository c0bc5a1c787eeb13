// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "out/diag.h"
#include "counters/counter_set.h"

struct series *series_new(void)
{
	struct series *series = zeroed(sizeof(*series));

	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		snprintf(series->traffic[i].name, COUNTER_NAME_SIZE, "%s", traffic_kinds[i].name);
	series->errors = (struct counter){ .name = "errors", .is_error = true };
	return series;
}

void series_free(struct series *series)
{
	for (size_t i = 0; i < series->count; i++)
		free(series->counters[i].trend);
	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		free(series->traffic[i].trend);
	free(series->errors.trend);
	free(series->counters);
	free(series);
}

/* The kernel lists them in the same order each time, so the search starts behind the last hit. */
struct counter *series_find(struct series *series, const char *name)
{
	for (size_t i = 0; i < series->count; i++) {
		size_t place = (series->next_guess + i) % series->count;

		if (!strncmp(series->counters[place].name, name, COUNTER_NAME_SIZE - 1)) {
			series->next_guess = place + 1;
			return &series->counters[place];
		}
	}
	return NULL;
}

struct counter *series_add(struct series *series, const char *name)
{
	struct counter *counter;

	series->counters = resize_array(series->counters, series->count + 1, sizeof(*counter));
	counter = &series->counters[series->count++];
	*counter = (struct counter){ .is_error = counter_is_error(name) };
	snprintf(counter->name, sizeof(counter->name), "%s", name);
	return counter;
}

struct counter *series_find_any(struct series *series, const char *name)
{
	for (size_t i = 0; i < TRAFFIC_KINDS; i++)
		if (!strcmp(name, series->traffic[i].name))
			return &series->traffic[i];
	return strcmp(name, series->errors.name) ? series_find(series, name) : &series->errors;
}

void series_begin(struct series *series, uint64_t time_ns)
{
	series->interval_ns = series->time_ns ? time_ns - series->time_ns : 0;
	series->time_ns = time_ns;
	for (size_t i = 0; i < series->count; i++) {
		struct counter *counter = &series->counters[i];

		counter->had_value = counter->has_value;
		counter->has_value = counter->has_rate = false;
	}
}

/*
 * A wrap cannot be told from a reset, so a fall has no rate. Nor has a return
 * to the old level just after: a driver may give zeros while its device restarts.
 */
void series_set(struct series *series, struct counter *counter, uint64_t value)
{
	bool has_fallen = counter->had_value && value < counter->value;
	bool is_back = counter->fell_from && value >= counter->fell_from;

	counter->is_stuck = counter->is_in_sysfs && sysfs_counter_is_stuck(counter->name, value);
	counter->has_rate = counter->had_value && series->interval_ns && !has_fallen && !is_back &&
			    !counter->is_stuck && !counter_is_level(counter->name);
	if (counter->has_rate) {
		counter->rate = (double)(value - counter->value) * 1e9 /
				(double)series->interval_ns;
		counter->growth += value - counter->value;
	}
	if (has_fallen)
		counter->fell_from = counter->value;
	else if (value)
		counter->fell_from = 0;
	counter->value = value;
	counter->has_value = true;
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
static void derive_traffic(struct series *series, enum traffic kind)
{
	struct counter *traffic = &series->traffic[kind];
	bool is_best = true;

	traffic->has_value = traffic->has_rate = false;
	for (const struct traffic_source *source = traffic_kinds[kind].sources;
	     source->name && !traffic->has_rate; source++) {
		const struct counter *part = series_find(series, source->name);
		struct counter sum = { .has_value = true, .has_rate = true };

		if (!part)
			continue;
		add_traffic(&sum, part, source->scale);
		if (source->plus)
			add_traffic(&sum, series_find(series, source->plus), source->scale);
		traffic->has_rate = sum.has_rate;
		traffic->rate = sum.rate;
		if (is_best) {
			traffic->has_value = sum.has_value;
			traffic->value = sum.value;
		}
		is_best = false;
	}
}

void series_end(struct series *series)
{
	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		derive_traffic(series, kind);

	series->errors.has_rate = false;
	series->errors.rate = 0;
	for (size_t i = 0; i < series->count; i++) {
		if (series->counters[i].is_error && series->counters[i].has_rate) {
			series->errors.has_rate = true;
			series->errors.rate += series->counters[i].rate;
		}
	}
}
