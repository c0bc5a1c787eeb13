// SPDX-License-Identifier: GPL-2.0-only
/* Showing, enabling and disabling a port's optional counters. */
#include <errno.h>
#include <stdlib.h>

#include "base/comma_list.h"
#include "base/memory.h"
#include "cmd/statistic/statistic.h"
#include "counters/hazards.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/scope.h"
#include "table/head.h"

static int show_port(const struct target *target)
{
	const bool *supported = target->context;
	struct optional_counters all;
	int err = optional_load(target, &all);
	size_t shown = 0;

	if (err)
		return counters_fail(target, err, "list the optional counters of");

	for (size_t i = 0; i < all.count; i++) {
		if (!*supported && !all.counter[i].enabled)
			continue;
		if (shown++) {
			print_text(",");
		} else {
			print_row_begin();
			print_link_head_unindexed(target->device, target->port);
			print_key(*supported ? "supported optional-counters" : "optional-counters");
			print_array_begin("", "");
		}
		print_optional_break();
		print_string(all.counter[i].name);
	}
	if (shown) {
		print_array_end("");
		print_row_end();
	}
	free(all.counter);
	return 0;
}

int optional_show_enabled(const struct scope *scope)
{
	return scope_each_port(scope, show_port, &(bool){ false });
}

int optional_show_supported(const struct scope *scope)
{
	return scope_each_port(scope, show_port, &(bool){ true });
}

static int send_set(const struct target *target, const struct optional_counters *all, bool restore)
{
	struct nlmsghdr *request = target_request(target, RDMA_NLDEV_CMD_STAT_SET);
	struct nlattr *nest = mnl_attr_nest_start(request, ATTR(STAT_HWCOUNTERS));

	for (size_t i = 0; i < all->count; i++)
		if (restore ? all->counter[i].enabled : all->counter[i].wanted)
			mnl_attr_put_u32(request, ATTR(STAT_HWCOUNTER_INDEX),
					 all->counter[i].index);
	mnl_attr_nest_end(request, nest);
	return nldev_set(request);
}

/* mlx5 offers these on InfiniBand too, where no packet has what they match. */
static void warn_of_roce_counters(const struct target *target, const struct optional_counters *all)
{
	struct word_list names = { 0 };
	struct port port = { 0 };

	for (size_t i = 0; i < all->count; i++)
		if (all->counter[i].wanted && !strncmp(all->counter[i].name, "cc_", strlen("cc_")))
			word_list_add(&names, all->counter[i].name);
	if (names.length && !port_read(&port, target->device, target->port, PORT_LINK, NULL) &&
	    !strcmp(port.link_layer, "InfiniBand"))
		notice("Note: %s/%u is an InfiniBand port. These count RoCE's congestion signals, and "
		       "will stay 0: %s.",
		       target->device->name, target->port, names.text);
	port_free(&port);
}

static void note_bound(const struct attrs *counter __maybe_unused,
		       const struct counter_qps *qps __maybe_unused, void *any_is_bound)
{
	*(bool *)any_is_bound = true;
}

static void warn_of_bound_qps(const struct target *target, const struct optional_counters *all)
{
	struct word_list names = { 0 };
	bool any_is_bound = false;

	for (size_t i = 0; i < all->count; i++)
		if (all->counter[i].wanted && !all->counter[i].enabled)
			word_list_add(&names, all->counter[i].name);
	if (names.length)
		dump_each(&(struct dump){ .kind = &qp_counter_kind,
					  .device = target->device,
					  .port = target->port },
			  note_bound, &any_is_bound);
	if (any_is_bound)
		notice("Note: %s/%u has QPs that are bound to counters already. Until they are bound "
		       "again, these may miss their packets: %s.",
		       target->device->name, target->port, names.text);
}

/* A change to many ports, with what it takes to undo it. */
struct optional_change {
	const char *names;
	struct optional_port {
		struct target target;
		struct optional_counters counters;
		struct qp_mode mode;
		struct precautions precautions;
	} * ports;
	size_t count;
	struct word_list supported; /* by a port that was passed over */
};

/* Ports that cannot are passed over, unless they were named. */
static int plan_port(const struct target *target)
{
	struct optional_change *change = target->context;
	struct optional_counters all;
	int err = optional_load(target, &all);

	if (err)
		return counters_fail(target, err, "set the optional counters of");
	for_each_item(item, change->names) {
		struct optional_counter *counter = optional_find(&all, item.text, item.length);

		if (counter) {
			counter->wanted = true;
			continue;
		}
		if (all.count || target->scope->word)
			change->supported = optional_names(&all);
		free(all.counter);
		return !target->scope->word ?
			       0 :
			       fail("%s/%u has no optional counter '%.*s'. It supports: %s.",
				    target->device->name, target->port, (int)item.length, item.text,
				    change->supported.length ? change->supported.text : "none");
	}
	if (all.count || target->scope->word)
		*append(change->ports, change->count) = (struct optional_port){ *target,
										.counters = all };
	return 0;
}

static int check_hazards(const struct optional_change *change)
{
	for_each_in(port, change->ports, change->count) {
		struct hazard hazard;
		int result = qp_mode_read(&port->target, &port->mode) ?:
				     hazard_of_change(&port->target, &port->counters,
						      port->mode.optional_counters,
						      &port->precautions, &hazard);

		if (result)
			return hazard_fail(&port->target, result, &hazard,
					   "set the optional counters of");
	}
	return 0;
}

/* Tells of its own failure. */
static int change_port(const struct optional_port *port, bool restore, int *err)
{
	const struct target *target = &port->target;
	bool pauses = port->precautions.pauses_auto_mode;
	int result = 0, resumed;

	*err = pauses ? qp_mode_write(target, &(struct qp_mode){ 0 }) : 0;
	*err = *err ?: send_set(target, &port->counters, restore);
	if (*err) {
		target_fail(target, *err, NULL,
			    restore ? "restore the optional counters of" :
				      "set the optional counters of");
		result = -1;
	}
	resumed = pauses && *err != -EPERM ? qp_mode_write(target, &port->mode) : 0;
	return resumed ? target_fail(target, resumed, NULL, "restore the counter mode of") : result;
}

static void warn(const struct optional_port *port)
{
	const struct target *target = &port->target;

	warn_of_roce_counters(target, &port->counters);
	warn_of_bound_qps(target, &port->counters);
	if (port->precautions.uncounted_offload)
		notice("Note: %s/%u has %s offload. The packets that it takes are in none of the optional counters of transmission.",
		       target->device->name, target->port, port->precautions.uncounted_offload);
}

static int carry_out(const struct optional_change *change)
{
	const struct optional_port *port = change->ports, *end = port + change->count;
	int err = 0;

	while (port < end && !change_port(port, false, &err))
		port++;
	if (port == end) {
		for (port = change->ports; port < end; port++)
			warn(port);
		return 0;
	}

	/* The kernel switches them one by one, so the port that failed may have changed too. */
	for (end = err == -EPERM ? port : port + 1, port = change->ports; port < end; port++) {
		if (port->precautions.cannot_be_undone)
			notice("The optional counters of %s/%u are not restored, since enabling one again under bound QPs can crash this kernel.",
			       port->target.device->name, port->target.port);
		else
			change_port(port, true, &err);
	}
	return -1;
}

int optional_change(const struct scope *scope, struct args *args, bool enable)
{
	struct optional_change change = { .names = enable ? args_next(args) : "" };
	int result;

	if (enable && (!change.names || list_is_empty(change.names)))
		return fail(
			"Name the counters to enable; 'statistic mode supported' lists them, and 'statistic unset' disables all.");
	result = args_end(args) ?: scope_each_port(scope, plan_port, &change);
	if (!result && change.count)
		result = check_hazards(&change) ?: carry_out(&change);
	else if (!result && enable)
		result = fail(
			"No port here has all of the optional counters %s. Ports here support: %s.",
			change.names, change.supported.length ? change.supported.text : "none");
	while (change.count)
		free(change.ports[--change.count].counters.counter);
	free(change.ports);
	return result;
}
