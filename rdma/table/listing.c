// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/completion.h"
#include "out/diag.h"
#include "table/head.h"
#include "out/output.h"
#include "out/print.h"
#include "kernel/dump.h"
#include "table/field_qps.h"

#define NEEDS_DUMP 1

static const struct field raw_fields[] = {
	{ "data", ATTR(RES_RAW), &field_bytes, .after = "" },
	{ 0 },
};

/* For the rows of one port, or of a device. */
struct repeats {
	struct repeat head, fields[ROW_REPEATS];
};

static void print_head(const struct target *target, const struct attrs *attrs,
		       struct repeat *repeat)
{
	const struct listing *listing = target->context;
	uint32_t port = attrs_uint(attrs, ATTR(PORT_INDEX));
	uint64_t start;

	if (repeat_print(repeat, port)) {
		print_members_copied();
		return;
	}
	start = repeat_begin(repeat);
	if (listing->kind->per_port)
		print_link_head(target->device, port);
	else
		print_dev_head(target->device);
	repeat_end(repeat, port, start);
}

/* A raw entry holds nothing but its bytes, so it has no port and no filter can test it. */
static int print_object(const struct target *target, struct attrs *attrs, const void *context,
			struct repeats *repeats)
{
	const struct listing *listing = target->context;
	const struct kind *kind = listing->kind;
	const struct nlattr *inner = attrs_get(attrs, kind->inner_nest);
	const struct row row = { attrs, &listing->filters, context, repeats->fields };

	if (inner && attrs_merge_nest(attrs, inner))
		return -EBADMSG;
	if (!listing->raw && !filters_match(&listing->filters, &row))
		return 0;

	print_row_begin();
	print_head(target, attrs, &repeats->head);
	fields_print(listing->raw ? raw_fields : kind->fields, &row);
	if (kind->soft_row_end && !print_style.flat)
		print_row_end_soft();
	else
		print_row_end();
	return 0;
}

static struct dump dump_of(const struct target *target, uint32_t port)
{
	const struct listing *listing = target->context;

	return (struct dump){ listing->kind, target->device, port, listing->raw };
}

static bool wants_one_id(const struct listing *listing, uint32_t *id)
{
	const struct filter *filter = filters_find(&listing->filters, listing->kind->id);

	if (!listing->kind->id || !filter || filter->numbers.count != 1)
		return false;
	*id = filter->numbers.ranges[0].first;
	return *id == filter->numbers.ranges[0].last;
}

static int fetch_from_port(const struct target *target, uint32_t port, uint32_t id)
{
	const struct listing *listing = target->context;
	struct dump single = dump_of(target, port);
	struct nlmsghdr *request = dump_request(&single);
	struct attrs reply;

	mnl_attr_put_u32(request, listing->kind->id, id);
	return nldev_get(request, &reply) ?:
		       print_object(target, &reply, target->device, &(struct repeats){ 0 });
}

/* Returns 0, a negative errno or NEEDS_DUMP. */
static int fetch_by_id(const struct target *target, uint32_t id)
{
	const struct listing *listing = target->context;
	const struct kind *kind = listing->kind;
	int err = kind->per_port ? -EAGAIN : fetch_from_port(target, 0, id);

	/* The kernel wants a port, and answers EAGAIN if the object has another, or none. */
	for (uint32_t port = 1; err == -EAGAIN && port <= target->device->port_count; port++)
		if (scope_has_port(target->scope, port))
			err = fetch_from_port(target, port, id);

	if (err == -ENOENT || (err == -EAGAIN && (listing->raw || target->scope->port)))
		return 0;
	return err && !listing->raw ? NEEDS_DUMP : err;
}

static int print_entries(const struct target *target, const struct entries *entries, uint32_t port)
{
	const struct listing *listing = target->context;
	struct repeats repeats = { 0 };
	struct counter_qps qps = { 0 };
	int first_err = 0;

	attr_for_each(entry, entries->run, entries->length) {
		struct attrs attrs;
		int err;

		if (listing->kind->per_port && entry_port(entry) != port)
			continue;
		err = attrs_parse_nest(&attrs, &nldev_schema, entry);
		if (!err && !listing->kind->comes_in_parts)
			err = print_object(target, &attrs, target->device, &repeats);
		else if (!err && counter_qps_take(&qps, &attrs))
			err = print_object(target, &attrs, &qps, &repeats);
		first_err = first_err ?: err;
	}
	free(qps.numbers);
	return first_err;
}

/* Objects without a port come first, then each port's, in the kernel's order. */
static int list_all(const struct target *target)
{
	const struct listing *listing = target->context;
	bool by_port = listing->kind->per_port && !listing->raw;
	uint32_t last_port = by_port ? target->device->port_count : 0;
	struct dump whole = dump_of(target, target->scope->port);
	struct entries entries;
	int first_err = dump_whole(&whole, &entries);

	for (uint64_t port = 0; port <= last_port; port++) {
		if (!by_port || scope_has_port(target->scope, port)) {
			int err = print_entries(target, &entries, port);

			first_err = first_err ?: err;
		}
	}
	entries_free(&entries);
	return first_err;
}

static int explain(const struct target *target, int err)
{
	const struct listing *listing = target->context;
	const struct kind *kind = listing->kind;
	const struct name cures[] = {
		{ EINVAL,
		  listing->raw ? "The driver has no raw dump; leave out -r." : kind->if_unknown },
		{ EMSGSIZE, "One of them has too many QPs for the kernel to list." },
		{ 0 },
	};
	char action[64];

	snprintf(action, sizeof(action), "list the %s of", kind->plural);
	if (!target_fail(target, err, cures, action))
		return 0;
	/* The next device would only fail in the same words. */
	return err == -EPERM || (err == -EINVAL && !listing->raw && kind->if_unknown) ?
		       VISIT_GIVE_UP :
		       -1;
}

static int list_device(const struct target *target)
{
	const struct listing *listing = target->context;
	int err = NEEDS_DUMP;
	uint32_t id;

	if (wants_one_id(listing, &id) && (id >= listing->kind->first_unique_id || listing->raw))
		err = fetch_by_id(target, id);
	if (err == NEEDS_DUMP)
		err = list_all(target);
	return err ? explain(target, err) : 0;
}

static int parse_scope(struct listing *listing, struct args *args)
{
	struct scope scope;

	if (listing->kind->per_port ? scope_parse_link(&scope, args, LINK_ANY) :
				      scope_parse_device(&scope, args))
		return -1;
	if (!listing->scope.word)
		listing->scope = scope;
	return 0;
}

static int parse_filter(struct listing *listing, struct args *args, bool takes_scope)
{
	const struct field *fields[FILTER_MAX_KEYS];
	size_t field_count = filter_keys(listing->kind->fields, fields);
	const char *keys[2 + FILTER_MAX_KEYS];
	const char *value;
	int scope_keys = 0, key;

	/* iproute2 takes `cm_id dev DEV` for a link too, so `dev` precedes `dev-type`. */
	if (takes_scope && listing->kind->per_port)
		keys[scope_keys++] = "link";
	if (takes_scope)
		keys[scope_keys++] = "dev";
	for (size_t i = 0; i < field_count; i++)
		keys[scope_keys + i] = fields[i]->name;

	key = args_choose_row(args, "filter", ABBREVIATED, keys, scope_keys + field_count,
			      sizeof(keys[0]));
	if (key < 0)
		return -1;
	if (key < scope_keys)
		return parse_scope(listing, args);

	for (const struct name *name = fields[key - scope_keys]->names;
	     args_wants_offers(args) && name && name->text; name++)
		completion_offer(name->text);
	value = args_next(args);
	if (!value)
		return fail("The command is incomplete: give a value for %s.", keys[key]);
	return filters_add(&listing->filters, fields[key - scope_keys], value);
}

static int parse_filters(struct listing *listing, struct args *args, bool takes_scope)
{
	while (args->count)
		if (parse_filter(listing, args, takes_scope))
			return -1;
	return 0;
}

int listing_show_in(const struct kind *kind, const struct scope *scope, struct args *args)
{
	struct listing listing = { .kind = kind, .raw = print_style.raw && kind->raw_command };
	int result;

	if (scope)
		listing.scope = *scope;
	result = parse_filters(&listing, args, !scope);
	if (!result && kind->list)
		result = kind->list(&listing);
	else if (!result)
		result = scope_each_device(&listing.scope, list_device, &listing);
	filters_free(&listing.filters);
	return result;
}

int listing_show(const struct kind *kind, struct args *args)
{
	return listing_show_in(kind, NULL, args);
}

void listing_print_filters(const char *name, const struct kind *kind)
{
	const struct field *fields[FILTER_MAX_KEYS];
	size_t count = filter_keys(kind->fields, fields);

	out_format("       %-11s %s", name, kind->per_port ? "link" : "dev");
	for (size_t i = 0; i < count; i++)
		out_format(" %s", fields[i]->name);
	out_char('\n');
}
