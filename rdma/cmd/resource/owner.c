// SPDX-License-Identifier: GPL-2.0-only
/* rdma resource show owner: a row for each holder and device, most objects first. */
#include <stdlib.h>

#include "table/head.h"
#include "out/print.h"
#include "sys/process.h"
#include "cmd/resource/census.h"
#include "cmd/resource/kinds.h"
#include "table/shared_fields.h"

static const struct name owner_types[] = {
	{ OWNER_PROCESS, "process" },
	{ OWNER_KERNEL, "kernel" },
	{ OWNER_FOREIGN, "other-pid-namespace" },
	{ OWNER_EXITED, "exited" },
	{ 0 },
};

/* Text leaves it out where the name shows it. */
static bool get_type(struct value *value)
{
	const struct owner *owner = value->row->context;

	value->number = owner->type;
	return print_style.json || owner->type > OWNER_KERNEL;
}

static bool get_cgroup(struct value *value)
{
	const struct owner *owner = value->row->context;

	value->string = owner->type == OWNER_PROCESS ? process_cgroup(owner->id) : NULL;
	return value->string;
}

static void show_counts(const struct value *value)
{
	const struct owner *owner = value->row->context;

	for (size_t i = 0; i < COUNTED_KINDS; i++)
		print_uint_pair(counted_kinds[i]->counted_as, owner->counts[i]);
	print_uint_pair("mr_bytes", owner->mr_bytes);
}

static const struct field_type field_counts = { .print = show_counts, .labels_itself = true };

static const struct field fields[] = {
	{ "owner", 0, &field_enum, .names = owner_types, .get = get_type },
	PID_FIELD(1),
	COMM_FIELD(2),
	{ "ctxn", ATTR(RES_CTXN), .type = &field_u32 },
	{ "counts", 0, &field_counts, .get = field_always },
	{ "cgroup", 0, &field_string, .shown = SHOWN_WITH_D, .get = get_cgroup },
	{ 0 },
};

/* In the kernel's attributes, so that it prints and matches as on any object. */
static void print_owner(const struct owner *owner, const struct filters *filters)
{
	_Alignas(struct nlmsghdr) char buffer[256];
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	struct attrs attrs;
	const struct row row = { .attrs = &attrs, .filters = filters, .context = owner };

	if (owner->type == OWNER_PROCESS)
		mnl_attr_put_u32(message, ATTR(RES_PID), owner->id);
	else if (owner->type == OWNER_KERNEL)
		mnl_attr_put_strz(message, ATTR(RES_KERN_NAME), owner->module);
	else if (owner->id != NO_CONTEXT)
		mnl_attr_put_u32(message, ATTR(RES_CTXN), owner->id);
	nldev_parse(&attrs, message);
	if (!filters_match(filters, &row))
		return;

	print_row_begin();
	print_dev_head(owner->device);
	fields_print(fields, &row);
	print_row_end();
}

static int compare_owners(const void *a, const void *b)
{
	const struct owner *one = *(void *const *)a, *other = *(void *const *)b;

	if (one->total != other->total)
		return one->total > other->total ? -1 : 1;
	if (one->device != other->device)
		return one->device < other->device ? -1 : 1;
	if (one->id != other->id)
		return one->id < other->id ? -1 : 1;
	return strcmp(one->module, other->module);
}

static int list_owners(const struct listing *listing)
{
	struct census census = { 0 };
	int result = scope_visit_devices(&listing->scope, census_take, &census);

	if (census.count)
		qsort(census.owners, census.count, sizeof(void *), compare_owners);
	print_list_begin();
	for (size_t i = 0; i < census.count; i++)
		print_owner(census.owners[i], &listing->filters);
	print_list_end();
	census_free(&census);
	return result;
}

const struct kind owner_kind = { .fields = fields, .list = list_owners };
