// SPDX-License-Identifier: GPL-2.0-only
/* A port's optional counters: which it has, and which are enabled. */
#include <errno.h>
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

void optional_hint(const struct target *target)
{
	struct word_list supported = { 0 };
	struct optional_counters all;
	bool any_enabled = false;
	int err = load(target, &all);

	if (err) {
		notice("Note: cannot tell whether %s/%u has optional counters enabled: %s.",
		       target->device->name, target->port, strerror(-err));
		return;
	}
	for (size_t i = 0; i < all.count; i++) {
		any_enabled |= all.counter[i].enabled;
		word_list_add(&supported, all.counter[i].name);
	}
	if (!all.count)
		notice("Note: %s/%u has no optional counters.", target->device->name, target->port);
	else if (!any_enabled)
		notice("Note: %s/%u has no optional counter enabled. Before its QPs are made, run "
		       "'rdma statistic set link %s/%u optional-counters NAME[,NAME]' with any of: %s.",
		       target->device->name, target->port, target->device->name, target->port,
		       supported.text);
	free(all.counter);
}

static int want(const struct target *target, struct optional_counters *all, const char *name,
		size_t length)
{
	struct word_list supported = { 0 };

	for (size_t i = 0; i < all->count; i++) {
		struct optional_counter *counter = &all->counter[i];

		if (strlen(counter->name) == length && !memcmp(counter->name, name, length)) {
			counter->wanted = true;
			return 0;
		}
		word_list_add(&supported, counter->name);
	}
	return fail("%s/%u has no optional counter '%.*s'. It supports: %s.", target->device->name,
		    target->port, (int)length, name, all->count ? supported.text : "none");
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

static int enable_only(const struct target *target, struct optional_counters *all,
		       const char *names)
{
	int err;

	for_each_item(item, names)
		if (want(target, all, item.text, item.length))
			return -1;

	err = send_set(target, all, false);
	if (!err) {
		warn_of_roce_counters(target, all);
		warn_of_bound_qps(target, all);
		return 0;
	}
	target_fail(target, err, NULL, "set the optional counters of");

	/* The kernel switches them one by one, and stops at the first that fails. */
	if (err != -EPERM) {
		err = send_set(target, all, true);
		if (err)
			target_fail(target, err, NULL, "restore the optional counters of");
	}
	return -1;
}

static int set_port(const struct target *target)
{
	struct optional_counters all;
	int result = load(target, &all);

	if (result)
		return counters_fail(target, result, "set the optional counters of");
	result = enable_only(target, &all, target->context);
	free(all.counter);
	return result;
}

int optional_set(const struct scope *scope, struct args *args)
{
	const char *names;

	if (args_expect(args, "optional-counters"))
		return -1;
	names = args_next(args);
	if (!names || list_is_empty(names))
		return fail(
			"Name the counters to enable; 'statistic mode supported' lists them, and "
			"'statistic unset' disables all.");
	return args_end(args) ?: scope_each_port(scope, set_port, (void *)names);
}

int optional_unset(const struct scope *scope, struct args *args)
{
	if (args_expect(args, "optional-counters") || args_end(args))
		return -1;
	return scope_each_port(scope, set_port, "");
}
