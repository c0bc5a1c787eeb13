// SPDX-License-Identifier: GPL-2.0-only
/* Whoever holds an object. It shows as the thread that made it, and matches as its process too. */
#include <strings.h>

#include "base/comma_list.h"
#include "kernel/owners.h"
#include "print/diag.h"
#include "print/print.h"
#include "sys/job.h"
#include "sys/process.h"
#include "table/filter.h"
#include "table/shared_fields.h"

#define LONGEST_PROCESS_NAME 15

bool field_get_comm(struct value *value)
{
	const struct nlattr *pid = attrs_get(value->row->attrs, ATTR(RES_PID));

	value->number = pid != NULL;
	if (pid)
		value->string = process_name_cached(&value->row->device->kernel->process_names,
						    attr_uint(pid));
	return value->string;
}

static void show_comm(const struct value *value)
{
	bool is_kernel = !value->number;

	if (is_kernel)
		print_text("[");
	print_string(value->string);
	if (is_kernel)
		print_text("]");
}

static int parse_comm(struct filter *filter, const char *text)
{
	filter->list = text;
	return !list_is_empty(text) ? 0 : fail("comm takes names of processes or modules.");
}

/* A module's may be typed with its brackets, and a program's in full though the kernel cuts it. */
static bool is_named(const char *comm, bool is_process, const char *name, size_t length)
{
	if (is_process) {
		length = MIN(length, MAX(LONGEST_PROCESS_NAME, strlen(comm)));
	} else if (length > 2 && name[0] == '[' && name[length - 1] == ']') {
		name++;
		length -= 2;
	}
	return length && !strncasecmp(comm, name, length) && !comm[length];
}

bool comm_is_listed(const char *list, const char *comm, bool is_process)
{
	for_each_item(item, list)
		if (comm && is_named(comm, is_process, item.text, item.length))
			return true;
	return comm && is_named(comm, is_process, list, strlen(list));
}

void note_unnamed_owner(struct kernel *kernel, uint32_t pid)
{
	if (!kernel->has_unnamed_owners)
		kernel->has_unnamed_owners = pid ? process_is_hidden(pid) : !sees_every_process();
}

static bool match_comm(const struct filter *filter, const struct value *value)
{
	const struct device *device = value->row->device;
	uint32_t pid;

	if (comm_is_listed(filter->list, value->string, value->number))
		return true;
	pid = value->row->attrs ? object_process(device, value->row->attrs) : 0;
	if (!value->string)
		note_unnamed_owner(device->kernel, pid);
	return pid &&
	       comm_is_listed(filter->list,
			      process_name_cached(&device->kernel->process_names, pid), true);
}

const struct field_type field_comm = {
	.print = show_comm,
	.parse = parse_comm,
	.match = match_comm,
	.matches_without_value = true,
};

static void show_pid(const struct value *value)
{
	print_uint(value->number);
}

static bool match_pid(const struct filter *filter, const struct value *value)
{
	uint32_t pid;

	if (value->attr && number_set_has(&filter->numbers, value->number))
		return true;
	pid = object_process(value->row->device, value->row->attrs);
	return pid && number_set_has(&filter->numbers, pid);
}

const struct field_type field_pid = {
	.print = show_pid,
	.parse = field_parse_numbers,
	.match = match_pid,
	.max = UINT32_MAX,
	.matches_without_value = true,
};

static void show_job(const struct value *value)
{
	print_string(value->string);
}

static int parse_job(struct filter *filter, const char *text)
{
	filter->list = text;
	return !list_is_empty(text) ? 0 : fail(NO_JOB_NAMED);
}

static bool match_job(const struct filter *filter, const struct value *value)
{
	const struct device *device = value->row->device;
	uint32_t pid = object_process(device, value->row->attrs);
	const char *job = pid ? process_job(device->kernel, pid) : NULL;

	if (!job && !attrs_get(value->row->attrs, ATTR(RES_KERN_NAME)))
		note_unnamed_owner(device->kernel, pid);
	return job_is_listed(filter->list, job);
}

const struct field_type field_job = {
	.print = show_job,
	.parse = parse_job,
	.match = match_job,
	.matches_without_value = true,
};
