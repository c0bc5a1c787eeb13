// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "counters/ethernet_counters.h"
#include "counters/qp_process.h"
#include "counters/sampler.h"
#include "counters/sysfs_counters.h"
#include "counters/unbound.h"
#include "kernel/schema.h"
#include "kernel/sysfs.h"
#include "print/diag.h"
#include "sys/loop.h"

/* A counter's number is reused at once. The kernel names no thread once that has ended. */
static bool is_same_counter(const struct counter_set *known, const struct attrs *counter)
{
	uint32_t thread = attrs_uint(counter, ATTR(RES_PID));

	return known->cntn == attrs_uint(counter, ATTR(STAT_COUNTER_ID)) &&
	       known->qp_type == attrs_uint(counter, ATTR(RES_TYPE)) &&
	       (!thread || known->thread == thread);
}

static void describe_counter(const struct sampler *sampler, struct counter_set *set,
			     const struct attrs *counter)
{
	set->is_qp = true;
	set->cntn = attrs_uint(counter, ATTR(STAT_COUNTER_ID));
	set->qp_type = attrs_uint(counter, ATTR(RES_TYPE));
	set->thread = attrs_uint(counter, ATTR(RES_PID));
	/* So a job's first bytes count. After a failed read it may be an old one that was missed. */
	set->starts_at_zero = sampler->has_sampled && !sampler->read_errors.before_count;
	set->time_ns = set->starts_at_zero ? sampler->last_time_ns : 0;
}

/* @qp_counter is NULL for a port. */
static struct counter_set *begin_set(struct sampler *sampler, const struct device *device,
				     uint32_t port, const struct attrs *qp_counter)
{
	struct counter_set *set = NULL;

	for (size_t i = 0; i < sampler->count && !set; i++) {
		struct counter_set *known = sampler->sets[i];

		if (known->device_index == device->index && known->port == port &&
		    known->is_qp == !!qp_counter &&
		    (!qp_counter || is_same_counter(known, qp_counter)))
			set = known;
	}
	if (!set) {
		set = counter_set_new();
		set->device_index = device->index;
		set->port = port;
		set->netns = device->kernel->netns;
		if (qp_counter)
			describe_counter(sampler, set, qp_counter);
		*append(sampler->sets, sampler->count) = set;
	}
	snprintf(set->device_name, sizeof(set->device_name), "%s", device->name);
	set->is_present = true;
	counter_set_begin(set, clock_ns(CLOCK_MONOTONIC));
	return set;
}

static void take_driver_counters(const struct sampler *sampler, struct counter_set *set,
				 const struct nlattr *table)
{
	size_t known = set->count;

	if (!table)
		return;
	attr_for_each_nested(entry, table) {
		struct counter *counter;
		const char *name;
		uint64_t value;

		if (!counter_entry(entry, &name, &value))
			continue;
		counter = counter_set_find(set, name) ?: counter_set_add(set, name);
		if (counter->origin == FROM_NETLINK && !counter->has_value)
			counter_set_take(set, counter,
					 set->is_unbound ?
						 unbound_value(set, counter, value, sampler->sets,
							       sampler->count) :
						 value);
	}
	counter_set_derive(set);
	for (; known < set->count; known++)
		set->counters[known].is_wanted = selection_needs(&sampler->selection,
								 &set->counters[known]);
}

static bool wants_driver_counters(const struct sampler *sampler, const struct counter_set *set)
{
	for_each_in(each, set->counters, set->count)
		if (each->is_wanted &&
		    (each->origin == FROM_NETLINK || each->origin == FROM_OTHERS))
			return true;
	return !sampler->selection.name_count || !set->interval_ns || set->driver_retry.err;
}

/* hfi1's counters can outgrow the reply, and cxgb4's are in sysfs alone. */
static void ask_driver(struct sampler *sampler, struct counter_set *set, const struct target *port)
{
	struct attrs reply;
	int err;

	if (!set->needs_hw_counters && wants_driver_counters(sampler, set) &&
	    retry_is_due(&set->driver_retry)) {
		err = nldev_get(target_request(port, RDMA_NLDEV_CMD_STAT_GET), &reply);
		if (!err)
			take_driver_counters(sampler, set,
					     attrs_get(&reply, ATTR(STAT_HWCOUNTERS)));
		if (counters_are_lacking(port, err) ||
		    (err == -EMSGSIZE && sysfs_has_hw_counters(port->device, port->port))) {
			set->needs_hw_counters = true;
			set->has_listed_sysfs = false;
			err = 0;
		}
		retry_note(&set->driver_retry, err);
	}
	read_errors_add(&sampler->read_errors, port->device, port->port, NULL,
			"the driver's counters of", set->driver_retry.err);
}

const struct counter_set *sampler_add_port(struct sampler *sampler, const struct device *device,
					   uint32_t port)
{
	struct counter_set *set = begin_set(sampler, device, port, NULL);

	set->skips_link_counters = sampler->skips_link_counters && set->interval_ns;
	ask_driver(sampler, set, &(struct target){ &sampler->scope, device, port, NULL });
	sysfs_counters_sample(set, device, &sampler->selection, &sampler->read_errors);
	for_each_in(counter, set->counters, sampler->skips_ethernet ? set->count : 0)
		counter->has_value |= counter->origin == FROM_ETHTOOL && counter->had_value;
	if (sampler->takes_ethernet && (!sampler->skips_ethernet || !set->interval_ns))
		ethernet_counters_sample(set, device, &sampler->selection, &sampler->read_errors);
	counter_set_end(set);
	return set;
}

struct device_sample {
	struct sampler *sampler;
	const struct device *device;
	int err;
};

static void sample_qp_counter(const struct attrs *counter, const struct counter_qps *qps,
			      void *context)
{
	struct device_sample *sample = context;
	struct counter_set *set = begin_set(sample->sampler, sample->device,
					    attrs_uint(counter, ATTR(PORT_INDEX)), counter);

	take_driver_counters(sample->sampler, set, attrs_get(counter, ATTR(STAT_HWCOUNTERS)));
	counter_set_end(set);
	sample->err = qp_counter_find_process(set, sample->device, counter, qps) ?: sample->err;
}

static void sample_qp_counters(struct sampler *sampler, const struct device *device)
{
	const struct dump dump = { .kind = &qp_counter_kind,
				   .device = device,
				   .port = sampler->scope.port };
	struct device_sample sample = { sampler, device, 0 };
	int err = dump_each(&dump, sample_qp_counter, &sample) ?: sample.err;

	read_errors_add(&sampler->read_errors, device, 0, "qp_counters", "the QP counters of", err);
}

/* A port whose driver has no counters gets no reply here, and so no set. */
static void ask_for_total(struct sampler *sampler, const struct target *port,
			  struct kept_reply *total)
{
	int err = nldev_get_kept(target_request(port, RDMA_NLDEV_CMD_STAT_GET), total);

	if (!counters_are_lacking(port, err))
		read_errors_add(&sampler->read_errors, port->device, port->port, NULL,
				"the driver's counters of", err);
}

/* The ports come first, so that what a bound QP does meanwhile is not taken for the others'. */
static void sample_with_unbound(struct sampler *sampler, const struct device *device)
{
	struct kept_reply *totals = zeroed((device->port_count + 1) * sizeof(*totals));

	for (uint64_t port = 1; port <= device->port_count; port++)
		if (scope_has_port(&sampler->scope, port))
			ask_for_total(sampler,
				      &(struct target){ &sampler->scope, device, port, NULL },
				      &totals[port]);
	sample_qp_counters(sampler, device);
	for (uint64_t port = 1; port <= device->port_count; port++) {
		if (totals[port].message) {
			struct counter_set *set = begin_set(sampler, device, port, NULL);

			set->is_unbound = true;
			take_driver_counters(sampler, set,
					     attrs_get(&totals[port].attrs, ATTR(STAT_HWCOUNTERS)));
			counter_set_end(set);
		}
		free(totals[port].message);
	}
	free(totals);
}

void sampler_add_device(struct sampler *sampler, const struct device *device)
{
	if (sampler->takes_qps)
		(sampler->takes_unbound ? sample_with_unbound : sample_qp_counters)(sampler,
										    device);
	for (uint64_t port = 1; sampler->takes_ports && port <= device->port_count; port++)
		if (scope_has_port(&sampler->scope, port))
			sampler_add_port(sampler, device, port);
}

static void drop_absent(struct sampler *sampler)
{
	size_t kept = 0;

	for (size_t i = 0; i < sampler->count; i++) {
		struct counter_set *set = sampler->sets[i];

		if (set->is_present) {
			sampler->sets[kept++] = set;
			continue;
		}
		if (!sampler->read_errors.is_quiet && !sampler->keeps_quiet_of_gone && !set->is_qp)
			notice("%s/%u is gone.", set->device_name, set->port);
		counter_set_free(set);
	}
	sampler->count = kept;
}

static const struct device *named_device(struct sampler *sampler)
{
	const struct scope *scope = &sampler->scope;
	const struct device *device = sampler->has_sampled ?
					      scope_follow(scope, sampler->named_index) :
					      scope_resolve(scope);

	if (device)
		sampler->named_index = device->index;
	return device;
}

int sampler_take(struct sampler *sampler)
{
	const struct device *named;
	bool is_first = !sampler->has_sampled;

	sampler->last_time_ns = sampler->time_ns;
	sampler->time_ns = clock_ns(CLOCK_MONOTONIC);
	read_errors_begin_sample(&sampler->read_errors);
	kernel_drop_caches(sampler->scope.kernel);
	if (devices_load(sampler->scope.kernel))
		return -1;
	named = sampler->scope.word ? named_device(sampler) : NULL;
	sampler->lacks_named = sampler->scope.word && !named;
	if (is_first && sampler->lacks_named)
		return -1;

	for (size_t i = 0; i < sampler->count; i++)
		sampler->sets[i]->is_present = false;
	for_each_device(device, sampler->scope.kernel)
		if (!sampler->scope.word || device == named)
			sampler_add_device(sampler, device);
	if (sampler->add_more)
		sampler->add_more(sampler);
	drop_absent(sampler);
	sampler->has_sampled = true;
	return is_first ? selection_check(&sampler->selection, sampler->sets, sampler->count) : 0;
}

int sampler_end(struct sampler *sampler)
{
	while (sampler->count)
		counter_set_free(sampler->sets[--sampler->count]);
	free(sampler->sets);
	free(sampler->selection.names);
	return read_errors_end(&sampler->read_errors);
}

/* A failed read is EINVAL too, but then the kernel can still name the counters. */
bool counters_are_lacking(const struct target *target, int err)
{
	struct attrs reply;

	return err == -EINVAL &&
	       nldev_get(target_request(target, RDMA_NLDEV_CMD_STAT_GET_STATUS), &reply) == -EINVAL;
}
