// SPDX-License-Identifier: GPL-2.0-only
/* rdma statistic export: the words, and the metrics of counters. */
#include <stdio.h>

#include "out/diag.h"
#include "out/metrics.h"
#include "out/print.h"
#include "out/replace_file.h"
#include "cmd/statistic/inventory.h"
#include "counters/sampler.h"
#include "cmd/statistic/statistic.h"

struct export
{
	struct sampler sampler;
	struct inventory inventory;
	const char *path;
};

static const struct family {
	const char *suffix, *type, *help;
} traffic_families[TRAFFIC_KINDS] = {
	[TX_BYTES] = { "transmit_bytes_total", "counter", "Bytes sent." },
	[RX_BYTES] = { "receive_bytes_total", "counter", "Bytes received." },
	[TX_PACKETS] = { "transmit_packets_total", "counter", "Packets sent." },
	[RX_PACKETS] = { "receive_packets_total", "counter", "Packets received." },
};

/* Drivers name counters freely, so the name is a label. */
enum group {
	ERRORS,
	EVENTS,
	LEVELS,
	STUCK,
	UNREADABLE,
	GROUPS
};

static const struct family group_families[GROUPS] = {
	[ERRORS] = { "errors_total", "counter", "A count of errors, by the kernel's name." },
	[EVENTS] = { "events_total", "counter", "Any other count, by the kernel's name." },
	[LEVELS] = { "level", "gauge", "A value that the driver lists among its counts." },
	[STUCK] = { "saturated", "gauge", "1 for a count that has stopped at its limit." },
	[UNREADABLE] = { "unreadable", "gauge", "1 for a count that cannot be read." },
};

static bool is_in_group(const struct counter *counter, enum group group)
{
	if (group == STUCK || group == UNREADABLE)
		return group == STUCK ? counter->is_stuck : counter->is_unreadable;
	if (!counter->is_wanted || !counter->has_value)
		return false;
	if (counter_is_level(counter->name))
		return group == LEVELS;
	return group == (counter->is_error ? ERRORS : EVENTS);
}

static void begin_family(const struct family *family, bool of_qps)
{
	char name[64];

	snprintf(name, sizeof(name), "rdma_%s_%s", of_qps ? "qp" : "port", family->suffix);
	metric_family(name, family->type, family->help);
}

static void print_sample(const struct series *series, const char *counter, uint64_t value)
{
	metric_begin();
	metric_label("device", series->device_name);
	metric_label_uint("port", series->port);
	if (series->is_qp)
		metric_label_uint("cntn", series->cntn);
	if (series->pid) {
		metric_label_uint("pid", series->pid);
		metric_label("comm", series->comm);
	}
	if (counter)
		metric_label("counter", counter);
	metric_value(value);
}

static void print_group(const struct series *series, enum group group)
{
	for (size_t i = 0; i < series->count; i++) {
		const struct counter *counter = &series->counters[i];

		if (is_in_group(counter, group))
			print_sample(series, counter->name, group >= STUCK ? 1 : counter->value);
	}
	if (group == UNREADABLE && series->driver_is_unreadable)
		print_sample(series, "hw_counters", 1);
}

static void print_counters(const struct sampler *sampler, bool of_qps)
{
	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++) {
		begin_family(&traffic_families[kind], of_qps);
		for (size_t i = 0; i < sampler->count; i++) {
			const struct series *series = sampler->series[i];

			if (series->is_qp == of_qps && series->traffic[kind].has_value)
				print_sample(series, NULL, series->traffic[kind].value);
		}
	}
	for (enum group group = 0; group < GROUPS; group++) {
		begin_family(&group_families[group], of_qps);
		for (size_t i = 0; i < sampler->count; i++)
			if (sampler->series[i]->is_qp == of_qps)
				print_group(sampler->series[i], group);
	}
}

static void print_metrics(void *context)
{
	const struct export *export = context;

	print_list_begin();
	inventory_print(&export->inventory);
	print_counters(&export->sampler, false);
	print_counters(&export->sampler, true);
	print_list_end();
}

static int parse_words(struct export *export, struct args *args)
{
	enum {
		FILE_WORD,
		LINK,
		COUNTERS
	};
	static const char *const words[] = { "file", "link", "counters" };
	unsigned int given = 0;
	int result = 0;

	while (args->count && !result) {
		switch (args_choose_once(args, words, &given)) {
		case FILE_WORD:
			export->path = args_value(args, "a file to write");
			result = export->path ? 0 : -1;
			break;
		case LINK:
			result = scope_parse_link(&export->sampler.scope, args, LINK_PORTS);
			break;
		case COUNTERS:
			result = choice_parse(&export->sampler.choice, args);
			break;
		default:
			return -1;
		}
	}
	return result;
}

/* One device's failure must not blind a fleet to the others, so the rest is written. */
static int run(struct export *export)
{
	int result;

	if (sampler_take(&export->sampler))
		return -1;
	result = scope_visit_devices(&export->sampler.scope, inventory_take, &export->inventory);
	if (export->path && strcmp(export->path, "-") != 0)
		return replace_file(export->path, print_metrics, export) ?: result;
	print_metrics(export);
	return result;
}

int export_command(struct args *args)
{
	struct export export = {
		.sampler = { .takes_ports = true, .takes_qps = true, .choice.is_everything = true },
	};
	int result = parse_words(&export, args) ?: run(&export);

	inventory_free(&export.inventory);
	sampler_free(&export.sampler);
	return result;
}
