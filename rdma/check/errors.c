// SPDX-License-Identifier: GPL-2.0-only
/* Whether the ports' error counters are rising. */
#include <stdio.h>

#include "check/check.h"
#include "counters/sampler.h"

#define WINDOW_NS (NS_PER_SECOND / 2)

static void judge(const struct checked_port *checked, const struct counter_set *set)
{
	struct word_list rising = { 0 }, stuck = { 0 }, unread = { 0 };
	size_t before = checked->report->count;
	char word[COUNTER_NAME_SIZE + 32];
	bool has_any = false;

	for (size_t i = 0; i < set->count; i++) {
		const struct counter *counter = &set->counters[i];

		if (!counter->is_error || counter->is_lacking)
			continue;
		has_any = true;
		snprintf(word, sizeof(word), "%s +%ju", counter->name, (uintmax_t)counter->growth);
		if (counter->growth)
			word_list_add(&rising, word);
		else if (counter->is_stuck)
			word_list_add(&stuck, counter->name);
		else if (!counter->has_value || !counter->had_value)
			word_list_add(&unread, counter->name);
	}
	if (rising.length)
		cure(found(checked, LEVEL_WARNING, "Error counters are rising: %.200s.",
			   rising.text),
		     "Follow them with 'rdma statistic watch'.");
	if (stuck.length)
		cure(found(checked, LEVEL_WARNING,
			   "Error counters have stopped at their limit: %.200s.", stuck.text),
		     "Reset them with 'perfquery -R'.");
	if (set->driver_retry.err || set->sysfs_error)
		found(checked, LEVEL_UNCHECKED, "Cannot read all of the counters: %s.",
		      read_error_cause(set->driver_retry.err ?: set->sysfs_error));
	else if (unread.length)
		found(checked, LEVEL_UNCHECKED, "Cannot read %.200s.", unread.text);
	else if (!has_any)
		found(checked, LEVEL_UNCHECKED, "The port has no error counters.");
	if (checked->report->count == before)
		found(checked, LEVEL_OK, "No error counter rose in half a second.");
}

static const struct counter_set *set_of(const struct sampler *sampler, const struct report *report)
{
	for (size_t i = 0; i < sampler->count; i++)
		if (sampler->sets[i]->device_index == report->device_index &&
		    sampler->sets[i]->port == report->port && sampler->sets[i]->interval_ns)
			return sampler->sets[i];
	return NULL;
}

static void check_errors(const struct checked_node *node)
{
	struct sampler sampler = { .scope = *node->scope,
				   .takes_ports = true,
				   .read_errors.is_quiet = true };

	if (!sampler_take(&sampler) &&
	    loop_sleep(node->loop, clock_ns(CLOCK_MONOTONIC) + WINDOW_NS))
		sampler_take(&sampler);
	for (size_t i = 0; i < node->count; i++) {
		const struct checked_port checked = { .report = &node->reports[i],
						      .check = node->check };
		const struct counter_set *set = set_of(&sampler, checked.report);

		if (set)
			judge(&checked, set);
		else
			found(&checked, LEVEL_UNCHECKED, "The counters were not read twice.");
	}
	/* The findings have said it. */
	sampler.read_errors.had_any = false;
	sampler_end(&sampler);
}

const struct check errors_check = { .of_node = check_errors };
