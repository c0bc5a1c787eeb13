// SPDX-License-Identifier: GPL-2.0-only
/* A port's optional counters: which it has, and which are enabled. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/comma_list.h"
#include "base/memory.h"
#include "cmd/statistic/statistic.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "out/diag.h"
#include "out/print.h"
#include "table/failure.h"
#include "table/head.h"

#define HINT_LINE_SIZE 512

struct optional_counter {
	char name[128];
	uint32_t index;
	bool enabled;
	bool wanted;
};

struct optional_counters {
	struct optional_counter *counter;
	size_t count;
};

/* Returns 0 or a negative errno. */
static int load(const struct target *target, struct optional_counters *all)
{
	const struct nlattr *table;
	struct attrs attrs;
	int err = nldev_get(target_request(target, RDMA_NLDEV_CMD_STAT_GET_STATUS), &attrs);

	*all = (struct optional_counters){ 0 };
	table = attrs_get(&attrs, ATTR(STAT_HWCOUNTERS));
	if (err || !table)
		return err;

	attr_for_each_nested(entry, table) {
		struct optional_counter *counter;
		const char *name;

		if (attrs_parse_nest(&attrs, &nldev_schema, entry))
			continue;
		name = attrs_string(&attrs, ATTR(STAT_HWCOUNTER_ENTRY_NAME));
		if (!name || !attrs_get(&attrs, ATTR(STAT_HWCOUNTER_DYNAMIC)))
			continue;

		counter = append(all->counter, all->count);
		*counter = (struct optional_counter){
			.index = attrs_uint(&attrs, ATTR(STAT_HWCOUNTER_INDEX)),
			.enabled = attrs_uint(&attrs, ATTR(STAT_HWCOUNTER_DYNAMIC)),
		};
		strncat(counter->name, name, sizeof(counter->name) - 1);
	}
	return 0;
}

static int show_port(const struct target *target)
{
	const bool *supported = target->context;
	struct optional_counters all;
	int err = load(target, &all);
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

int optional_show(const struct scope *scope, bool supported)
{
	return scope_each_port(scope, show_port, &supported);
}

static const struct optional_counter *find(const struct optional_counters *all, const char *name,
					   size_t length)
{
	for (size_t i = 0; i < all->count; i++)
		if (!strncmp(all->counter[i].name, name, length) && !all->counter[i].name[length])
			return &all->counter[i];
	return NULL;
}

static struct word_list names_of(const struct optional_counters *all)
{
	struct word_list names = { 0 };

	for (size_t i = 0; i < all->count; i++)
		word_list_add(&names, all->counter[i].name);
	return names;
}

enum bytes {
	CANNOT_COUNT_BYTES,
	COULD_COUNT_BYTES,
	COUNTS_BYTES,
};

/* @line gets the command that enables the byte counters, and keeps the others. */
static enum bytes check_bytes(const struct target *target, char line[HINT_LINE_SIZE])
{
	static const char *const names[] = { "rdma_tx_bytes", "rdma_rx_bytes" };
	enum bytes bytes = COUNTS_BYTES;
	struct optional_counters all;
	int err = load(target, &all);

	snprintf(line, HINT_LINE_SIZE, "rdma statistic set link %s/%u optional-counters %s,%s",
		 target->device->name, target->port, names[0], names[1]);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct optional_counter *counter = find(&all, names[i], strlen(names[i]));

		bytes = MIN(bytes, !counter	    ? CANNOT_COUNT_BYTES :
				   counter->enabled ? COUNTS_BYTES :
						      COULD_COUNT_BYTES);
	}
	for (size_t i = 0; i < all.count; i++)
		if (all.counter[i].enabled && strcmp(all.counter[i].name, names[0]) != 0 &&
		    strcmp(all.counter[i].name, names[1]) != 0)
			snprintf(line + strlen(line), HINT_LINE_SIZE - strlen(line), ",%s",
				 all.counter[i].name);

	if (err)
		notice("Note: cannot tell which optional counters %s/%u has: %s.",
		       target->device->name, target->port, strerror(-err));
	else if (bytes == CANNOT_COUNT_BYTES)
		notice("Note: %s/%u has no optional counter of bytes. It supports: %s.",
		       target->device->name, target->port,
		       all.count ? names_of(&all).text : "none");
	free(all.counter);
	return bytes;
}

void optional_hint(const struct target *targets, size_t count, bool is_by_pid)
{
	char(*lines)[HINT_LINE_SIZE] = resize_array(NULL, count, HINT_LINE_SIZE);
	const char *link = targets->scope->word;
	bool can_count = false;
	size_t line_count = 0;

	for (size_t i = 0; i < count; i++) {
		enum bytes bytes = check_bytes(&targets[i], lines[line_count]);

		can_count |= bytes != CANNOT_COUNT_BYTES;
		line_count += bytes == COULD_COUNT_BYTES;
	}
	if (can_count && (line_count || !is_by_pid)) {
		notice("Note: for the bytes of each process, run these before the job starts:");
		for (size_t i = 0; i < line_count; i++)
			notice("  %s", lines[i]);
		if (!is_by_pid)
			notice("  rdma statistic qp set %s%s%smode auto pid optional-counters on",
			       link ? "link " : "", link ?: "", link ? " " : "");
		notice("  rdma statistic watch qp");
	}
	free(lines);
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
	} * ports;
	size_t count;
	struct word_list supported; /* by a port that was passed over */
};

/* Ports that cannot are passed over, unless they were named. */
static int plan_port(const struct target *target)
{
	struct optional_change *change = target->context;
	struct optional_counters all;
	int err = load(target, &all);

	if (err)
		return counters_fail(target, err, "set the optional counters of");
	for_each_item(item, change->names) {
		const struct optional_counter *counter = find(&all, item.text, item.length);

		if (counter) {
			all.counter[counter - all.counter].wanted = true;
			continue;
		}
		if (all.count || target->scope->word)
			change->supported = names_of(&all);
		free(all.counter);
		return !target->scope->word ?
			       0 :
			       fail("%s/%u has no optional counter '%.*s'. It supports: %s.",
				    target->device->name, target->port, (int)item.length, item.text,
				    change->supported.length ? change->supported.text : "none");
	}
	if (all.count || target->scope->word)
		*append(change->ports, change->count) = (struct optional_port){ *target, all };
	return 0;
}

static int carry_out(const struct optional_change *change)
{
	const struct optional_port *port = change->ports, *end = port + change->count;
	int err = 0;

	while (port < end && !(err = send_set(&port->target, &port->counters, false)))
		port++;
	if (!err) {
		for (port = change->ports; port < end; port++) {
			warn_of_roce_counters(&port->target, &port->counters);
			warn_of_bound_qps(&port->target, &port->counters);
		}
		return 0;
	}

	target_fail(&port->target, err, NULL, "set the optional counters of");
	/* The kernel switches them one by one, so the port that failed may have changed too. */
	for (end = err == -EPERM ? port : port + 1, port = change->ports; port < end; port++) {
		err = send_set(&port->target, &port->counters, true);
		if (err)
			target_fail(&port->target, err, NULL, "restore the optional counters of");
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
		result = carry_out(&change);
	else if (!result && enable)
		result = fail(
			"No port here has all of the optional counters %s. Ports here support: %s.",
			change.names, change.supported.length ? change.supported.text : "none");
	while (change.count)
		free(change.ports[--change.count].counters.counter);
	free(change.ports);
	return result;
}
