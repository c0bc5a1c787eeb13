// SPDX-License-Identifier: GPL-2.0-only
/* rdma resource show owner: a row for each holder and device, most objects first. */
#include <stdlib.h>

#include "cmd/resource/kinds.h"
#include "cmd/resource/owner_counts.h"
#include "kernel/owners.h"
#include "print/print.h"
#include "probe/qp_paths.h"
#include "scope/scope.h"
#include "sys/job.h"
#include "sys/process.h"
#include "table/head.h"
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
	const struct owner *owner = value->row->object;

	value->number = owner->type;
	return print_style.json || owner->type > OWNER_KERNEL;
}

static bool get_pid(struct value *value)
{
	const struct owner *owner = value->row->object;

	value->number = owner->id;
	return owner->type == OWNER_PROCESS;
}

static bool get_comm(struct value *value)
{
	const struct owner *owner = value->row->object;

	value->number = owner->type == OWNER_PROCESS;
	if (owner->type == OWNER_PROCESS)
		value->string = process_name_cached(&owner->device->kernel->process_names,
						    owner->id);
	else if (owner->type == OWNER_KERNEL)
		value->string = owner->module;
	return value->string;
}

static bool get_context(struct value *value)
{
	const struct owner *owner = value->row->object;

	value->number = owner->id;
	return owner->type > OWNER_KERNEL && owner->id != NO_CONTEXT;
}

static bool get_cgroup(struct value *value)
{
	const struct owner *owner = value->row->object;

	value->string = owner->type == OWNER_PROCESS ? process_cgroup(owner->id) : NULL;
	return value->string;
}

static bool get_job(struct value *value)
{
	const struct owner *owner = value->row->object;

	if (owner->type == OWNER_PROCESS)
		value->string = process_job(owner->device->kernel, owner->id);
	return value->string;
}

static bool get_devx_qps(struct value *value)
{
	value->string = "unknown";
	return ((const struct owner *)value->row->object)->may_lack_qps;
}

static void show_counts(const struct value *value)
{
	const struct owner *owner = value->row->object;

	for (size_t i = 0; i < COUNTED_KINDS; i++)
		print_uint_pair(counted_kinds[i]->counted_as, owner->counts[i]);
	print_uint_pair("mr_bytes", owner->mr_bytes);
}

static const struct field_type field_counts = { .print = show_counts, .labels_itself = true };

static bool match_threads(const struct filter *filter, const struct value *value)
{
	const struct owner *owner = value->row->object;

	for (size_t i = 0; i < owner->threads.count; i++)
		for (uint64_t thread = owner->threads.ranges[i].first;
		     thread <= owner->threads.ranges[i].last; thread++)
			if (filter->list ?
				    comm_is_listed(
					    filter->list,
					    process_name_cached(
						    &owner->device->kernel->process_names, thread),
					    true) :
				    number_set_has(&filter->numbers, thread))
				return true;
	return filter->list ? field_comm.match(filter, value) :
			      number_set_has(&filter->numbers, owner->id);
}

static bool matches(const struct filters *filters, const struct row *row)
{
	const struct owner *owner = row->object;
	struct value value;

	for (size_t i = 0; i < filters->count; i++) {
		const struct filter *filter = &filters->filter[i];
		bool has_value = field_value(filter->field, row, &value);

		if (!has_value && filter->list)
			note_unnamed_owner(owner->device->kernel,
					   owner->type == OWNER_PROCESS ? owner->id : 0);
		if (!has_value || !(filter->field->type == &field_job ?
					    job_is_listed(filter->list, value.string) :
					    match_threads(filter, &value)))
			return false;
	}
	return true;
}

static const struct field fields[] = {
	{ "owner", 0, &field_enum, .names = owner_types, .get = get_type },
	{ "pid", 0, &field_u32, .filter = 1, .get = get_pid },
	{ "comm", 0, &field_comm, .filter = 2, .get = get_comm },
	{ "ctxn", 0, &field_u32, .get = get_context },
	{ "counts", 0, &field_counts, .get = field_always },
	{ "devx_qps", 0, &field_string, .get = get_devx_qps },
	{ "job", 0, &field_job, .filter = 3, .get = get_job },
	{ "cgroup", 0, &field_string, .shown = SHOWN_WITH_D, .get = get_cgroup },
	{ 0 },
};

static void print_owner(const struct owner *owner, const struct filters *filters)
{
	const struct row row = { .filters = filters, .object = owner };

	if (!matches(filters, &row))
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

/* The kernel remembers the process of a thread that has ended, and shows it to a probe. */
static bool name_orphans(const struct owner_counts *owners)
{
	struct qp_paths paths = { 0 };
	bool has_news = false;

	for (size_t i = 0; i < owners->count; i++) {
		const struct owner *owner = owners->owners[i];
		const struct qp_path *path;

		if (owner->type != OWNER_EXITED || !owner->any_qp || owner->id == NO_CONTEXT)
			continue;
		if (!paths.is_open)
			qp_paths_open(&paths);
		path = qp_paths_query(&paths, owner->device, owner->any_qp);
		if (path && path->process && process_name(path->process).is_known) {
			context_offer_process(owner->device, owner->id, path->process);
			has_news = true;
		}
	}
	qp_paths_close(&paths);
	return has_news;
}

static int list_owners(struct listing *listing)
{
	struct owner_counts owners = { .driver_details = print_style.detail >= 2 };
	int result = scope_visit_devices(&listing->scope, owner_counts_take, &owners);

	if (!result && name_orphans(&owners)) {
		owner_counts_free(&owners);
		owners.hidden.lacks_qps = (struct word_list){ 0 };
		result = scope_visit_devices(&listing->scope, owner_counts_take, &owners);
	}
	if (owners.count)
		qsort(owners.owners, owners.count, sizeof(void *), compare_owners);
	print_list_begin();
	for (size_t i = 0; i < owners.count; i++)
		print_owner(owners.owners[i], &listing->filters);
	print_list_end();
	owner_counts_free(&owners);
	hidden_qps_end(&owners.hidden);
	if (!listing->scope.word && listing->scope.kernel->has_devices &&
	    tell_of_leaving_devices(listing->scope.kernel, listing->scope.word,
				    listing->scope.name_length,
				    "Its objects can no longer be listed: "))
		return -1;
	return result;
}

/* Like PDs, owners belong to a device and have no raw form. */
const struct listing_kind owner_listing = { &pd_kind, fields, .list = list_owners };
