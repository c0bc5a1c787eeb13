// SPDX-License-Identifier: GPL-2.0-only
/* rdma statistic export: the words, and the metrics of counters. */
#include <stdio.h>

#include "cli/keywords.h"
#include "cmd/statistic/inventory.h"
#include "cmd/statistic/namespaces.h"
#include "cmd/statistic/statistic.h"
#include "counters/sampler.h"
#include "print/diag.h"
#include "print/metrics.h"
#include "print/print.h"
#include "print/replace_file.h"
#include "scope/words.h"
#include "sys/process.h"

struct exporter {
	struct sampler sampler;
	struct inventory inventory;
	struct namespaces namespaces;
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
	HOST_CONGESTION,
	NETWORK_CONGESTION,
	LEVELS,
	STUCK,
	UNREADABLE,
	GROUPS
};

static const struct family group_families[GROUPS] = {
	[ERRORS] = { "errors_total", "counter", "A count of errors, by the kernel's name." },
	[EVENTS] = { "events_total", "counter", "Any other count, by the kernel's name." },
	[HOST_CONGESTION] = { "host_congestion_total", "counter",
			      "An event that shows this host to be slow." },
	[NETWORK_CONGESTION] = { "network_congestion_total", "counter",
				 "An event that shows the network to be slow." },
	[LEVELS] = { "level", "gauge", "A value that the driver lists among its counts." },
	[STUCK] = { "saturated", "gauge", "1 for a count that has stopped at its limit." },
	[UNREADABLE] = { "unreadable", "gauge", "1 for a count that cannot be read." },
};

static bool is_in_group(const struct counter *counter, enum group group)
{
	if (group == STUCK || group == UNREADABLE)
		return group == STUCK ? counter->is_stuck :
					counter->is_lacking || counter->retry.err;
	if (!counter->is_wanted || !counter->has_value)
		return false;
	if (counter->is_level)
		return group == LEVELS;
	if (group == HOST_CONGESTION || group == NETWORK_CONGESTION)
		return counter->congestion == (group == HOST_CONGESTION ? SLOW_HOST : SLOW_NETWORK);
	return group == (counter->is_error ? ERRORS : EVENTS);
}

static void begin_family(const struct family *family, bool of_qps)
{
	char name[64];

	snprintf(name, sizeof(name), "rdma_%s_%s", of_qps ? "qp" : "port", family->suffix);
	metric_family(name, family->type, family->help);
}

static void print_sample(const struct counter_set *set, const char *label, const char *text,
			 uint64_t value)
{
	begin_device_metric(set->device_name, set->netns);
	metric_label_uint("port", set->port);
	if (set->is_qp)
		metric_label_uint("cntn", set->cntn);
	if (set->pid) {
		metric_label_uint("pid", set->pid);
		metric_label("comm", set->comm);
	}
	/* Prometheus gives every series a "job" of its own. */
	if (*set->job)
		metric_label("job_id", set->job);
	if (label)
		metric_label(label, text);
	metric_value(value);
}

static void print_group(const struct counter_set *set, enum group group)
{
	for (size_t i = 0; i < set->count; i++) {
		const struct counter *counter = &set->counters[i];

		if (is_in_group(counter, group))
			print_sample(set, "counter", counter->name,
				     group >= STUCK ? 1 : counter->value);
	}
	if (group == UNREADABLE && set->driver_retry.err)
		print_sample(set, "counter", "hw_counters", 1);
	if (group == UNREADABLE && set->sysfs_error)
		print_sample(set, "counter", "counters", 1);
	if (group == UNREADABLE && (set->ethernet_retry.err || set->lacks_netdev))
		print_sample(set, "counter", "ethernet", 1);
}

static void print_counters(const struct sampler *sampler, bool of_qps)
{
	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++) {
		begin_family(&traffic_families[kind], of_qps);
		for (size_t i = 0; i < sampler->count; i++) {
			const struct counter_set *set = sampler->sets[i];

			if (set->is_qp == of_qps && set->traffic[kind].has_value)
				print_sample(set, NULL, NULL, set->traffic[kind].value);
		}
	}
	for (enum group group = 0; group < GROUPS; group++) {
		begin_family(&group_families[group], of_qps);
		for (size_t i = 0; i < sampler->count; i++)
			if (sampler->sets[i]->is_qp == of_qps)
				print_group(sampler->sets[i], group);
	}
}

static void print_processes(const struct sampler *sampler)
{
	metric_family("rdma_qp_process_info", "gauge",
		      "1 for each QP counter that is one process's.");
	for (size_t i = 0; i < sampler->count; i++)
		if (sampler->sets[i]->pid)
			print_sample(sampler->sets[i], "cgroup",
				     process_cgroup(sampler->sets[i]->pid) ?: "", 1);
}

static void print_read_errors(const struct read_errors *read_errors)
{
	metric_family("rdma_device_unreadable", "gauge", "1 for a part whose metrics are missing.");
	for_each_in(error, read_errors->now, read_errors->now_count) {
		bool is_repeat = error > read_errors->now && error[-1].part == error->part &&
				 !strcmp(error[-1].device, error->device);

		if (error->part && !is_repeat) {
			begin_device_metric(error->device, error->netns);
			metric_label("part", error->part);
			metric_value(1);
		}
	}
}

static void print_metrics(void *context)
{
	const struct exporter *export = context;

	print_list_begin();
	inventory_print(&export->inventory);
	print_counters(&export->sampler, false);
	print_counters(&export->sampler, true);
	print_processes(&export->sampler);
	print_read_errors(&export->sampler.read_errors);
	metric_family("rdma_netns_unreadable", "gauge", "1 if a namespace's devices are missing.");
	if (export->namespaces.has_failed) {
		metric_begin();
		metric_value(1);
	}
	print_list_end();
}

static void take_device(struct namespaces *namespaces, const struct device *device)
{
	struct exporter *export = container_of(namespaces, struct exporter, namespaces);

	sampler_add_device(&export->sampler, device);
	inventory_take(&(struct target){ &export->sampler.scope, device, 0, &export->inventory });
}

static void add_namespaces(struct sampler *sampler)
{
	namespaces_visit(&container_of(sampler, struct exporter, sampler)->namespaces,
			 sampler->scope.kernel);
}

static int parse_netns(void *settings, struct args *args)
{
	((struct sampler *)settings)->add_more = add_namespaces;
	return args_expect(args, "all");
}

static const struct keyword keywords[] = {
	KEYWORD(struct exporter, "file", path, KEYWORD_WORD, "a file to write"),
	KEYWORD(struct exporter, "link", sampler.scope, KEYWORD_OWN, .parse = scope_parse_ports),
	KEYWORD(struct exporter, "counters", sampler.selection, KEYWORD_OWN,
		.parse = parse_counters),
	KEYWORD(struct exporter, "netns", sampler, KEYWORD_OWN, .parse = parse_netns),
};

/* One device's failure must not blind a fleet to the others, so the rest is written. */
static int run(struct exporter *export)
{
	int result;

	if (export->sampler.add_more && export->sampler.scope.word)
		return fail(
			"Give either link or netns all; -n reaches a link in another namespace.");
	export->inventory.read_errors = &export->sampler.read_errors;
	if (sampler_take(&export->sampler))
		return -1;
	result = scope_visit_devices(&export->sampler.scope, inventory_take, &export->inventory);
	result = export->namespaces.has_failed ? -1 : result;
	if (export->path && strcmp(export->path, "-") != 0)
		return replace_file(export->path, print_metrics, export) ?: result;
	print_metrics(export);
	return result;
}

int export_command(struct args *args)
{
	struct exporter export = {
		.sampler = { SCOPE_ALL(args), .takes_ports = true, .takes_qps = true,
			     .takes_ethernet = true, .selection.is_everything = true },
		.namespaces.take = take_device,
	};
	int result = args_keywords(args, keywords, &export) ?: run(&export);

	inventory_free(&export.inventory);
	namespaces_free(&export.namespaces);
	return sampler_end(&export.sampler) ?: result;
}
