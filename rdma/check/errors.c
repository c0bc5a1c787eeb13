// SPDX-License-Identifier: GPL-2.0-only
/* Whether the ports' error counters are rising. */
#include <stdio.h>

#include "check/check.h"

static void judge(struct checked_port *checked, const struct counter_set *set)
{
	struct word_list rising = { 0 }, stuck = { 0 }, unread = { 0 };
	size_t before = checked->count;
	char word[COUNTER_NAME_SIZE + 32];
	int err = set->driver_retry.err ?: set->sysfs_error ?: set->ethernet_retry.err;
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
	if (err)
		found(checked, LEVEL_UNCHECKED, "Cannot read all of the counters: %s.",
		      read_error_cause(err));
	else if (unread.length)
		found(checked, LEVEL_UNCHECKED, "Cannot read %.200s.", unread.text);
	else if (!has_any)
		found(checked, LEVEL_UNCHECKED, "The port has no error counters.");
	if (checked->count == before)
		found(checked, LEVEL_OK, "No error counter rose in half a second.");
}

static void check_errors(struct checked_node *node)
{
	for_each_port_in_use(checked, node)
	{
		if (checked->counters)
			judge(checked, checked->counters);
		else
			found(checked, LEVEL_UNCHECKED, "The counters were not read twice.");
	}
}

const struct check errors_check = { .at_end = check_errors, .needs_counters = true };
