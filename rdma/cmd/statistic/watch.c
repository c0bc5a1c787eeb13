// SPDX-License-Identifier: GPL-2.0-only
/* rdma statistic watch: the words, the loop, and the lines for a pipe. */
#include <stdio.h>

#include "out/diag.h"
#include "table/head.h"
#include "sys/loop.h"
#include "out/print.h"
#include "out/screen.h"
#include "cmd/statistic/rate_table.h"
#include "cmd/statistic/statistic.h"
#include "out/timestamp.h"

struct watch {
	struct sampler sampler;
	uint64_t interval_ns;
	uint64_t count; /* 0 for no end */
};

static int parse_words(struct watch *watch, struct args *args)
{
	enum {
		LINK,
		QP,
		INTERVAL,
		COUNT,
		COUNTERS
	};
	static const char *const words[] = { "link", "qp", "interval", "count", "counters" };
	unsigned int given = 0;
	int result = 0;

	while (args->count && !result) {
		switch (args_choose_once(args, words, &given)) {
		case LINK:
			result = scope_parse_link(&watch->sampler.scope, args, LINK_PORTS);
			break;
		case QP:
			watch->sampler.takes_qps = true;
			break;
		case INTERVAL:
			result = args_seconds(args, "interval", &watch->interval_ns);
			break;
		case COUNT:
			result = args_number(args, "count", 1, UINT64_MAX, &watch->count);
			break;
		case COUNTERS:
			result = choice_parse(&watch->sampler.choice, args);
			break;
		default:
			return -1;
		}
	}
	return result;
}

/* Six digits after the point keep one error a day above zero. */
static void print_fraction(const char *key, double number)
{
	char text[64];
	int length = snprintf(text, sizeof(text), "%.*f", number < 1000 ? 6 : 1, number);

	while (text[length - 1] == '0')
		length--;
	text[length - (text[length - 1] == '.')] = '\0';
	print_key(key);
	print_numeral(text);
	print_text(" ");
}

static void print_rate(const char *name, struct counter *counter, void *context __maybe_unused)
{
	if (counter && counter->has_rate) {
		print_fraction(name, counter->rate);
	} else {
		print_key(name);
		print_null("unknown");
		print_text(" ");
	}
}

/* The sum hides which it was, and those that it leaves out. */
static void print_notable_errors(const struct series *series)
{
	for (size_t i = 0; i < series->count; i++) {
		struct counter *counter = &series->counters[i];

		if (counter->is_error && (!counter->has_rate || counter->rate > 0))
			print_rate(counter->name, counter, NULL);
	}
}

static void print_series(const struct sampler *sampler, struct series *series, uint64_t now_ns)
{
	const struct device device = { .index = series->device_index, .name = series->device_name };

	print_row_begin();
	print_dated_timestamp(now_ns);
	print_text(" ");
	print_link_head(&device, series->port);
	if (series->is_qp)
		print_uint_pair("cntn", series->cntn);
	if (series->pid)
		print_uint_pair("pid", series->pid);
	if (*series->comm)
		print_string_pair("comm", series->comm);
	print_fraction("interval", (double)series->interval_ns / NS_PER_SECOND);

	print_key_as("rates", "");
	print_object_begin();
	choice_for_each(&sampler->choice, series, print_rate, NULL);
	if (!sampler->choice.name_count && !sampler->choice.is_everything)
		print_notable_errors(series);
	print_object_end();
	print_row_end();
}

static void print_lines(const struct sampler *sampler)
{
	uint64_t now_ns = clock_ns(CLOCK_REALTIME);

	for (size_t i = 0; i < sampler->count; i++)
		print_series(sampler, sampler->series[i], now_ns);
}

static int run(struct watch *watch)
{
	struct sampler *sampler = &watch->sampler;
	bool draws = !print_style.json && screen_is_usable();
	uint64_t due_ns = clock_ns(CLOCK_MONOTONIC);

	sampler->takes_ports = !sampler->takes_qps;
	sampler->choice.is_everything = print_style.detail;
	sampler->warns = !draws;
	if (sampler_take(sampler))
		return -1;
	if (draws)
		rate_table_draw(sampler, watch->interval_ns);
	else if (!sampler->count)
		notice("%s", rate_table_why_empty(sampler));

	for (uint64_t done = 0; (!watch->count || done < watch->count) && !out_flush(); done++) {
		/* After a stall, no burst of tiny intervals to catch up. */
		due_ns = MAX(due_ns + watch->interval_ns,
			     clock_ns(CLOCK_MONOTONIC) + watch->interval_ns / 2);
		while (clock_ns(CLOCK_MONOTONIC) < due_ns && !loop_should_stop())
			loop_sleep(due_ns);
		if (loop_should_stop())
			break;
		if (sampler_take(sampler))
			return -1;
		if (draws)
			rate_table_draw(sampler, watch->interval_ns);
		else
			print_lines(sampler);
	}
	return 0;
}

int watch_command(struct args *args)
{
	struct watch watch = { .interval_ns = NS_PER_SECOND };
	int result = parse_words(&watch, args);

	if (!result) {
		loop_begin();
		result = run(&watch);
		loop_end();
	}
	sampler_free(&watch.sampler);
	return result;
}
