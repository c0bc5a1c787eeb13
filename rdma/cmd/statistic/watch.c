// SPDX-License-Identifier: GPL-2.0-only
/* rdma statistic watch: the words, the loop, and the lines for a pipe. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/keywords.h"
#include "cmd/statistic/rate_table.h"
#include "cmd/statistic/statistic.h"
#include "counters/qp_survey.h"
#include "print/diag.h"
#include "print/grid.h"
#include "print/timestamp.h"
#include "scope/words.h"
#include "sys/loop.h"
#include "sys/process.h"
#include "table/head.h"

#define MOST_PID_BYTES 600

struct watch {
	struct sampler sampler;
	struct loop loop;
	struct number_set uncounted; /* processes */
	struct word_list without_devx;
	char note[1024];
	uint64_t interval_ns;
	uint64_t count; /* 0 for no end */
};

static const struct keyword keywords[] = {
	KEYWORD(struct watch, "link", sampler.scope, KEYWORD_OWN, .parse = scope_parse_ports),
	KEYWORD(struct watch, "qp", sampler.takes_qps, KEYWORD_FLAG),
	KEYWORD(struct watch, "interval", interval_ns, KEYWORD_NANOSECONDS),
	KEYWORD(struct watch, "count", count, KEYWORD_NUMBER, .min = 1),
	KEYWORD(struct watch, "counters", sampler.selection, KEYWORD_OWN, .parse = parse_counters),
};

static void print_rate(const char *name, struct counter *counter, void *context __maybe_unused)
{
	if (counter && counter->has_rate) {
		print_fraction_pair(name, counter->rate);
	} else {
		print_key(name);
		print_null("unknown");
		print_text(" ");
	}
}

/* The sum of errors hides which it was, and those that it leaves out. */
static bool is_notable(const struct counter *counter)
{
	if (counter->has_rate)
		return counter->step && (counter->is_error || counter->congestion);
	return counter->is_error;
}

static void print_class(const char *name, struct counter *counter, void *context __maybe_unused)
{
	if (counter && (counter->is_error || counter->congestion))
		print_string_pair(name, counter->is_error ? "error" : "congestion");
}

/* @print is called for each counter that the line has. */
static void print_counters(const char *key, const struct selection *selection,
			   struct counter_set *set,
			   void (*print)(const char *name, struct counter *counter, void *context))
{
	print_key_as(key, "");
	print_object_begin();
	selection_for_each(selection, set, print, NULL);
	for_each_in(counter, set->counters, set->count)
		if (!selection->name_count && !selection->is_everything && is_notable(counter))
			print(counter->name, counter, NULL);
	print_object_end();
}

static void print_set(const struct sampler *sampler, struct counter_set *set, uint64_t now_ns)
{
	const struct device device = { .index = set->device_index, .name = set->device_name };
	const char *cgroup = set->pid && print_style.detail ? process_cgroup(set->pid) : NULL;

	print_row_begin();
	print_dated_timestamp(now_ns);
	print_text(" ");
	print_link_head(&device, set->port);
	if (set->is_qp)
		print_uint_pair("cntn", set->cntn);
	if (set->is_unbound)
		print_flag("unbound", "unbound ", true);
	if (set->pid)
		print_uint_pair("pid", set->pid);
	if (*set->comm)
		print_string_pair("comm", set->comm);
	if (*set->job)
		print_string_pair("job", set->job);
	if (cgroup)
		print_string_pair("cgroup", cgroup);
	print_fraction_pair("interval", (double)set->interval_ns / NS_PER_SECOND);

	print_counters("rates", &sampler->selection, set, print_rate);
	if (print_style.json)
		print_counters("classes", &sampler->selection, set, print_class);
	if (counter_set_slow_sides(set))
		print_string_pair("slow_side", slow_side_names[counter_set_slow_sides(set)]);
	print_row_end();
}

static void print_lines(const struct sampler *sampler)
{
	uint64_t now_ns = clock_ns(CLOCK_REALTIME);

	for (size_t i = 0; i < sampler->count; i++)
		print_set(sampler, sampler->sets[i], now_ns);
}

/* Auto mode binds a QP as it gets its port, so older ones are in no counter. */
static int find_older_qps(const struct target *target)
{
	struct watch *watch = target->context;
	struct qp_survey survey;
	int err;

	if (!qp_mode_is_auto(target))
		return 0;
	err = qp_survey_take(&survey, target->device, target->port);
	for (size_t i = 0; i < survey.count && !err; i++)
		if (survey.qps[i].process && survey.qps[i].counter == NOT_GIVEN)
			number_set_add(&watch->uncounted, survey.qps[i].process,
				       survey.qps[i].process);
	read_errors_add(&watch->sampler.read_errors, target->device, target->port, NULL,
			"the QPs of", err);
	qp_survey_free(&survey);
	return 0;
}

static int find_unbindable(const struct target *target)
{
	struct watch *watch = target->context;

	read_errors_add(&watch->sampler.read_errors, target->device, 0, NULL, "the QPs of",
			devx_note_unbindable(target->device, &watch->without_devx));
	return 0;
}

static void tell_of_unbound_qps(struct watch *watch)
{
	char *pids;

	scope_visit_ports(&watch->sampler.scope, find_older_qps, watch);
	pids = pid_list(&watch->uncounted);
	/* The next run names those that do not fit. */
	if (strlen(pids) > MOST_PID_BYTES)
		*(char *)memrchr(pids, ',', MOST_PID_BYTES) = '\0';
	if (*pids)
		snprintf(
			watch->note, sizeof(watch->note),
			"Note: some QPs predate auto mode, or found no counter left, and are not counted. To count them, run 'rdma statistic qp set mode off' and 'rdma statistic qp bind pid %.*s'.",
			MOST_PID_BYTES, pids);
	free(pids);
	number_set_free(&watch->uncounted);

	scope_visit_devices(&watch->sampler.scope, find_unbindable, watch);
	if (watch->without_devx.length)
		snprintf(watch->note + strlen(watch->note),
			 sizeof(watch->note) - strlen(watch->note),
			 "%sNote: on %s " CANNOT_BIND_DEVX ", so they count as unbound.",
			 *watch->note ? " " : "", watch->without_devx.text);
}

static void tell_of_absent_interfaces(struct watch *watch)
{
	struct word_list devices = { 0 };

	for_each_in(set, watch->sampler.sets, watch->sampler.count)
		if ((*set)->lacks_netdev)
			word_list_add(&devices, (*set)->device_name);
	if (devices.length)
		snprintf(
			watch->note, sizeof(watch->note),
			"Note: pauses and other Ethernet counters are left out for %s, whose interface is not in this network namespace.",
			devices.text);
}

static int run(struct watch *watch)
{
	struct sampler *sampler = &watch->sampler;
	bool draws = !print_style.json && screen_is_usable();
	uint64_t due_ns = clock_ns(CLOCK_MONOTONIC);

	sampler->takes_ports = sampler->takes_ethernet = !sampler->takes_qps;
	sampler->takes_unbound = sampler->takes_qps;
	sampler->selection.is_everything = print_style.detail;
	sampler->read_errors.is_quiet = draws;
	if (draws)
		keyboard_open(&watch->loop.keyboard);
	if (sampler_take(sampler))
		return -1;
	if (sampler->takes_qps)
		tell_of_unbound_qps(watch);
	else
		tell_of_absent_interfaces(watch);
	if (draws)
		rate_table_draw(sampler, watch->interval_ns, watch->note);
	if (!draws && *watch->note)
		notice("%s", watch->note);
	if (!draws && rate_table_why_empty(sampler) && !sampler->read_errors.had_any)
		notice("%s", rate_table_why_empty(sampler));

	for (uint64_t done = 0; (!watch->count || done < watch->count) && !out_flush(); done++) {
		/* After a stall, no burst of tiny intervals to catch up. */
		due_ns = MAX(due_ns + watch->interval_ns,
			     clock_ns(CLOCK_MONOTONIC) + watch->interval_ns / 2);
		while (clock_ns(CLOCK_MONOTONIC) < due_ns && !loop_should_stop(&watch->loop))
			loop_sleep(&watch->loop, due_ns);
		if (loop_should_stop(&watch->loop))
			break;
		if (sampler_take(sampler))
			return -1;
		if (draws)
			rate_table_draw(sampler, watch->interval_ns, watch->note);
		else
			print_lines(sampler);
	}
	return sampler->lacks_named ?
		       fail("%s has gone, and has not come back.", sampler->scope.word) :
		       0;
}

int watch_command(struct args *args)
{
	struct watch watch = { .sampler.scope = SCOPE_ALL(args), .interval_ns = NS_PER_SECOND };
	int result = args_keywords(args, keywords, &watch);

	if (!result) {
		loop_begin(&watch.loop, true);
		result = run(&watch);
		loop_end(&watch.loop);
	}
	return sampler_end(&watch.sampler) ?: result;
}
