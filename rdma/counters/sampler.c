// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "sys/process_names.h"
#include "out/diag.h"
#include "sys/loop.h"
#include "cli/number.h"
#include "kernel/entries.h"
#include "counters/sampler.h"
#include "cmd/statistic/statistic.h"
#include "kernel/sysfs.h"
#include "sys/textfile.h"

static struct counter *add_counter(const struct sampler *sampler, struct series *series,
				   const char *name)
{
	struct counter *counter = series_add(series, name);

	counter->is_wanted = choice_needs(&sampler->choice, counter);
	return counter;
}

static struct series *begin_series(struct sampler *sampler, const struct device *device,
				   uint32_t port, const struct nlattr *cntn)
{
	struct series *series = NULL;

	for (size_t i = 0; i < sampler->count && !series; i++) {
		struct series *known = sampler->series[i];

		if (known->device_index == device->index && known->port == port &&
		    known->is_qp == !!cntn && (!cntn || known->cntn == attr_uint(cntn)))
			series = known;
	}
	if (!series) {
		series = series_new();
		series->device_index = device->index;
		series->port = port;
		series->is_qp = cntn;
		series->cntn = cntn ? attr_uint(cntn) : 0;
		sampler->series = resize_array(sampler->series, sampler->count + 1, sizeof(void *));
		sampler->series[sampler->count++] = series;
	}
	snprintf(series->device_name, sizeof(series->device_name), "%s", device->name);
	series->is_present = true;
	series_begin(series, clock_ns(CLOCK_MONOTONIC));
	return series;
}

static void take_driver_counters(const struct sampler *sampler, struct series *series,
				 const struct nlattr *table)
{
	if (!table)
		return;
	attr_for_each_nested(entry, table) {
		struct counter *counter;
		const char *name;
		uint64_t value;

		if (!counter_entry(entry, &name, &value))
			continue;
		counter = series_find(series, name) ?: add_counter(sampler, series, name);
		if (!counter->is_in_sysfs && !counter->has_value)
			series_set(series, counter, value);
	}
}

static bool wants_driver_counters(const struct sampler *sampler, const struct series *series)
{
	for (size_t i = 0; i < series->count; i++)
		if (series->counters[i].is_wanted && !series->counters[i].is_in_sysfs)
			return true;
	return !sampler->choice.name_count || !series->interval_ns;
}

static void ask_driver(const struct sampler *sampler, struct series *series,
		       const struct target *port)
{
	struct attrs reply;
	int err;

	if (series->driver_is_unreadable || !wants_driver_counters(sampler, series))
		return;
	err = nldev_get(target_request(port, RDMA_NLDEV_CMD_STAT_GET), &reply);
	if (!err) {
		take_driver_counters(sampler, series, attrs_get(&reply, ATTR(STAT_HWCOUNTERS)));
	} else if (!counters_are_lacking(port, err)) {
		series->driver_is_unreadable = true;
		if (sampler->warns)
			notice("Warning: cannot read the driver's counters of %s/%u: %s. They stay "
			       "unknown.",
			       series->device_name, series->port, strerror(-err));
	}
}

static int is_not_hidden(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Where the driver has a counter of the same name, that one stands. */
static void find_sysfs_counters(const struct sampler *sampler, struct series *series)
{
	struct dirent **files;
	char path[PATH_MAX];
	int count;

	snprintf(path, sizeof(path), SYSFS_PORT "counters", series->device_name, series->port);
	count = scandir(path, &files, is_not_hidden, alphasort);
	for (int i = 0; i < count; i++) {
		if (!series_find(series, files[i]->d_name))
			add_counter(sampler, series, files[i]->d_name)->is_in_sysfs = true;
		free(files[i]);
	}
	if (count >= 0)
		free(files);
}

/* Each failed read can cost a line in the kernel's log, hence no second try. */
static void read_sysfs_counter(const struct sampler *sampler, struct series *series,
			       struct counter *counter)
{
	char text[64];
	const char *digits = text;
	uint64_t value;
	int err = textfile_read(text, sizeof(text), SYSFS_PORT "counters/%s", series->device_name,
				series->port, counter->name);

	if (!err && !number_scan(&digits, 10, &value) && !*digits) {
		series_set(series, counter, value);
		return;
	}
	/* These mean that the device has just been renamed or removed. */
	counter->is_unreadable = err != -ENOENT && err != -ENODEV;
	if (counter->is_unreadable && sampler->warns)
		notice("Warning: cannot read %s of %s/%u: %s. It stays unknown.", counter->name,
		       series->device_name, series->port, err ? strerror(-err) : text);
}

static void sample_port(struct sampler *sampler, const struct device *device, uint32_t port)
{
	struct series *series = begin_series(sampler, device, port, NULL);

	ask_driver(sampler, series, &(struct target){ &sampler->scope, device, port, NULL });
	if (!series->interval_ns)
		find_sysfs_counters(sampler, series);
	for (size_t i = 0; i < series->count; i++) {
		struct counter *counter = &series->counters[i];

		if (counter->is_in_sysfs && counter->is_wanted && !counter->is_unreadable)
			read_sysfs_counter(sampler, series, counter);
	}
	series_end(series);
}

struct device_sample {
	struct sampler *sampler;
	const struct device *device;
};

static void sample_qp_counter(const struct attrs *counter, const struct counter_qps *qps,
			      void *context)
{
	const struct device_sample *sample = context;
	struct series *series = begin_series(sample->sampler, sample->device,
					     attrs_uint(counter, ATTR(PORT_INDEX)),
					     attrs_get(counter, ATTR(STAT_COUNTER_ID)));

	take_driver_counters(sample->sampler, series, attrs_get(counter, ATTR(STAT_HWCOUNTERS)));
	series_end(series);
	qp_counter_find_process(series, sample->device, counter, qps);
}

static void sample_device(struct sampler *sampler, const struct device *device)
{
	int err = sampler->takes_qps ?
			  qp_counters_each(device, sampler->scope.port, sample_qp_counter,
					   &(struct device_sample){ sampler, device }) :
			  0;

	if (err && sampler->warns && !sampler->has_sampled)
		notice("Warning: cannot list the QP counters of %s: %s.", device->name,
		       strerror(-err));
	for (uint64_t port = 1; sampler->takes_ports && port <= device->port_count; port++)
		if (scope_has_port(&sampler->scope, port))
			sample_port(sampler, device, port);
}

static void drop_absent(struct sampler *sampler)
{
	size_t kept = 0;

	for (size_t i = 0; i < sampler->count; i++) {
		struct series *series = sampler->series[i];

		if (series->is_present) {
			sampler->series[kept++] = series;
			continue;
		}
		if (sampler->warns && !series->is_qp)
			notice("%s/%u is gone.", series->device_name, series->port);
		series_free(series);
	}
	sampler->count = kept;
}

/* One that comes back under the same name is taken up again. */
static const struct device *named_device(struct sampler *sampler, const struct devices *devices)
{
	const struct device *device;

	if (!sampler->has_sampled)
		device = scope_resolve(&sampler->scope, devices);
	else
		device = devices_find_index(devices, sampler->named_index) ?:
				 scope_find(&sampler->scope, devices);
	if (device)
		sampler->named_index = device->index;
	return device;
}

int sampler_take(struct sampler *sampler)
{
	const struct device *device, *named;
	const struct devices *devices;
	bool is_first = !sampler->has_sampled;

	comm_forget();
	devices_forget();
	devices = devices_get();
	if (!devices)
		return -1;
	named = sampler->scope.word ? named_device(sampler, devices) : NULL;
	if (is_first && sampler->scope.word && !named)
		return -1;

	for (size_t i = 0; i < sampler->count; i++)
		sampler->series[i]->is_present = false;
	for_each_device(device, devices)
		if (!sampler->scope.word || device == named)
			sample_device(sampler, device);
	drop_absent(sampler);
	sampler->has_sampled = true;
	return is_first ? choice_check(&sampler->choice, sampler->series, sampler->count) : 0;
}

void sampler_free(struct sampler *sampler)
{
	while (sampler->count)
		series_free(sampler->series[--sampler->count]);
	free(sampler->series);
	free(sampler->choice.names);
}
