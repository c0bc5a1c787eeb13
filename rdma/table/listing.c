// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "print/cache.h"
#include "print/print.h"
#include "scope/words.h"
#include "table/head.h"
#include "table/listing.h"

#define NEEDS_DUMP 1

static const struct field raw_fields[] = {
	{ "data", ATTR(RES_RAW), &field_bytes, .after = "" },
	{ 0 },
};

struct head {
	uint32_t index, port;
	uint64_t per_port;
	char name[DEVICE_NAME_SIZE];
};

static void print_head(const void *key)
{
	const struct head *head = key;
	const struct device device = { .index = head->index, .name = head->name };

	if (head->per_port)
		print_link_head(&device, head->port);
	else
		print_dev_head(&device);
}

/* The rows of one port, or of a device. */
struct rows {
	const struct target *target;
	struct head head;
	size_t head_size;
};

static struct rows rows_of(const struct target *target, uint32_t port)
{
	const struct listing *listing = target->context;
	struct rows rows = { target,
			     { target->device->index, port, listing->kind->objects->per_port, "" },
			     0 };

	strncat(rows.head.name, target->device->name, sizeof(rows.head.name) - 1);
	rows.head_size = cache_key_size(&rows.head, name);
	return rows;
}

static void print_object(const struct attrs *attrs, const struct counter_qps *qps, void *context)
{
	const struct rows *rows = context;
	const struct listing *listing = rows->target->context;
	const struct row row = { attrs, &listing->filters, rows->target->device, qps,
				 listing->context };

	if ((rows->head.per_port && attrs_uint(attrs, ATTR(PORT_INDEX)) != rows->head.port) ||
	    (!listing->raw && !filters_match(&listing->filters, &row)))
		return;

	print_row_begin();
	print_cached(print_head, &rows->head, rows->head_size);
	fields_print(listing->raw ? raw_fields : listing->kind->fields, &row);
	if (listing->kind->soft_row_end && !print_style.flat)
		print_row_end_soft();
	else
		print_row_end();
}

static struct dump dump_of(const struct target *target, uint32_t port)
{
	const struct listing *listing = target->context;

	return (struct dump){ listing->kind->objects, target->device, port, listing->raw,
			      print_style.detail >= 2 };
}

static bool wants_one_id(const struct listing *listing, uint32_t *id)
{
	const struct filter *filter = filters_find(&listing->filters, listing->kind->objects->id);

	if (!listing->kind->objects->id || !filter || filter->numbers.count != 1)
		return false;
	*id = filter->numbers.ranges[0].first;
	return *id == filter->numbers.ranges[0].last;
}

static int fetch_from_port(const struct target *target, uint32_t port, uint32_t id)
{
	const struct listing *listing = target->context;
	struct dump single = dump_of(target, port);
	struct nlmsghdr *request = dump_request(&single);
	struct kept_reply reply;
	int err;

	mnl_attr_put_u32(request, listing->kind->objects->id, id);
	err = nldev_get_kept(request, &reply);
	if (!err) {
		struct rows rows = rows_of(target, attrs_uint(&reply.attrs, ATTR(PORT_INDEX)));

		print_object(&reply.attrs, NULL, &rows);
	}
	free(reply.message);
	return err;
}

/* Returns 0, a negative errno or NEEDS_DUMP. */
static int fetch_by_id(const struct target *target, uint32_t id)
{
	const struct listing *listing = target->context;
	const struct listing_kind *kind = listing->kind;
	int err = kind->objects->per_port ? -EAGAIN : fetch_from_port(target, 0, id);

	/* The kernel wants a port, and answers EAGAIN if the object has another, or none. */
	for (uint32_t port = 1; err == -EAGAIN && port <= target->device->port_count; port++)
		if (scope_has_port(target->scope, port))
			err = fetch_from_port(target, port, id);

	if (err == -ENOENT || (err == -EAGAIN && (listing->raw || target->scope->port)))
		return 0;
	return err && !listing->raw ? NEEDS_DUMP : err;
}

static bool has_portless(const struct entries *entries)
{
	attr_for_each(entry, entries->run, entries->length)
		if (!entry_port(entry))
			return true;
	return false;
}

/* Objects without a port come first, then each port's, in the kernel's order. */
static int print_entries(const struct target *target, const struct entries *entries)
{
	const struct listing *listing = target->context;
	bool by_port = listing->kind->objects->per_port && !listing->raw;
	uint32_t last_port = by_port ? target->device->port_count : 0;
	int first_err = 0;

	for (uint64_t port = last_port && !has_portless(entries); port <= last_port; port++) {
		if (!by_port || scope_has_port(target->scope, port)) {
			struct rows rows = rows_of(target, port);
			int err = objects_each(entries, listing->kind->objects, print_object,
					       &rows);

			first_err = first_err ?: err;
		}
	}
	return first_err;
}

static int list_all(const struct target *target)
{
	struct dump whole = dump_of(target, target->scope->port);
	struct entries entries;
	int err = dump_whole(&whole, &entries), print_err = print_entries(target, &entries);

	entries_free(&entries);
	return err ?: print_err;
}

static int list_hidden(const struct target *target)
{
	const struct listing *listing = target->context;
	struct entries entries = { 0 };
	int err = listing->add_hidden(listing, target->device, &entries) ?:
			  print_entries(target, &entries);

	entries_free(&entries);
	return err;
}

struct raw_listing {
	const struct target *target;
	int err;
};

static void fetch_raw_if_wanted(const struct attrs *attrs, const struct counter_qps *qps,
				void *context)
{
	struct raw_listing *raw = context;
	const struct listing *listing = raw->target->context;

	if (!raw->err && filters_match(&listing->filters,
				       &(struct row){ attrs, &listing->filters, raw->target->device,
						      qps, listing->context }))
		raw->err = fetch_by_id(raw->target, attrs_uint(attrs, listing->kind->objects->id));
}

/* A raw entry has nothing for a filter to test, so the plain ones say which are wanted. */
static int list_raw_matches(const struct target *target)
{
	struct dump plain = dump_of(target, target->scope->port);
	struct raw_listing raw = { target, 0 };
	int err;

	plain.raw = false;
	err = dump_each(&plain, fetch_raw_if_wanted, &raw);
	return err ?: raw.err;
}

static int explain(const struct target *target, int err)
{
	const struct listing *listing = target->context;
	const struct listing_kind *kind = listing->kind;
	bool is_unknown = err == -EINVAL && kind->if_unknown &&
			  kernel_lacks_kind(target->device, kind->objects);
	const struct name cures[] = {
		{ EINVAL, is_unknown   ? kind->if_unknown :
			  listing->raw ? "The driver has no raw dump; leave out -r." :
					 NULL },
		{ EOPNOTSUPP,
		  listing->raw ?
			  "The driver has raw dumps, but this adapter offers none; leave out -r." :
			  NULL },
		{ EMSGSIZE, kind->objects == &srq_kind || kind->objects == &qp_counter_kind ?
				    "One of them has too many QPs for the kernel to list." :
				    NULL },
		{ 0 },
	};
	char action[64];

	snprintf(action, sizeof(action), "list the %s of", kind->objects->plural);
	if (!target_fail(target, err, cures, action))
		return 0;
	/* The next device would only fail in the same words. */
	return err == -EPERM || is_unknown ? VISIT_GIVE_UP : -1;
}

static int list_device(const struct target *target)
{
	const struct listing *listing = target->context;
	int err = NEEDS_DUMP;
	uint32_t id;

	if (listing->raw && listing->filters.count > wants_one_id(listing, &id))
		err = list_raw_matches(target);
	else if (wants_one_id(listing, &id) &&
		 (id >= listing->kind->objects->first_unique_id || listing->raw))
		err = fetch_by_id(target, id);
	if (err == NEEDS_DUMP)
		err = list_all(target);
	if (!err && listing->add_hidden)
		err = list_hidden(target);
	return err ? explain(target, err) : 0;
}

static int parse_scope(struct listing *listing, struct args *args)
{
	struct scope scope;

	if (listing->kind->objects->per_port ? scope_parse_link(&scope, args, LINK_ANY) :
					       scope_parse_device(&scope, args))
		return -1;
	if (!listing->scope.word)
		listing->scope = scope;
	return 0;
}

static int parse_filters(struct listing *listing, struct args *args, bool takes_scope)
{
	/* iproute2 takes `cm_id dev DEV` for a link too, so `dev` precedes `dev-type`. */
	static const char *const keys[] = { "link", "dev" };
	size_t first = takes_scope ? !listing->kind->objects->per_port : ARRAY_SIZE(keys);

	while (args->count) {
		int key = filters_parse(&listing->filters, listing->kind->fields, "filter",
					keys + first, ARRAY_SIZE(keys) - first, args);

		if (key != FILTER_ADDED && (key < 0 || parse_scope(listing, args)))
			return -1;
	}
	return 0;
}

int listing_run(struct listing *listing)
{
	return scope_each_device(&listing->scope, list_device, listing);
}

int listing_show_in(const struct listing_kind *kind, const struct scope *scope, struct args *args)
{
	struct listing listing = { .kind = kind,
				   .raw = print_style.raw && kind->objects->raw_command };
	int result;

	listing.scope = scope ? *scope : SCOPE_ALL(args);
	result = parse_filters(&listing, args, !scope);
	result = result ?: (kind->list ?: listing_run)(&listing);
	filters_free(&listing.filters);
	return result;
}

int listing_show(const struct listing_kind *kind, struct args *args)
{
	return listing_show_in(kind, NULL, args);
}

void listing_print_filters(const char *name, const struct listing_kind *kind)
{
	const struct field *fields[FILTER_MAX_KEYS];
	size_t count = filter_keys(kind->fields, fields);

	out_format("       %-11s %s", name, kind->objects->per_port ? "link" : "dev");
	for (size_t i = 0; i < count; i++)
		out_format(" %s", fields[i]->name);
	out_char('\n');
}
