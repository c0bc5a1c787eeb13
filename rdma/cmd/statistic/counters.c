// SPDX-License-Identifier: GPL-2.0-only
/* Showing the counters of ports, MRs and sets of QPs. */
#include <errno.h>

#include "cmd/statistic/statistic.h"
#include "counters/sampler.h"
#include "kernel/entries.h"
#include "print/print.h"
#include "scope/scope.h"
#include "table/head.h"
#include "table/shared_fields.h"

static void show_counters(const struct value *value)
{
	const char *name;
	uint64_t count;

	attr_for_each_nested(entry, value->attr) {
		if (counter_entry(entry, &name, &count)) {
			print_optional_break();
			print_uint_pair(name, count);
		}
	}
}

static const struct field_type field_counters = { .print = show_counters, .labels_itself = true };

#define COUNTERS_FIELD                                                     \
	{                                                                  \
		"counters", ATTR(STAT_HWCOUNTERS), .type = &field_counters \
	}

static const struct field mr_fields[] = {
	{ "mrn", ATTR(RES_MRN), &field_u32, .filter = 1 },
	COUNTERS_FIELD,
	{ 0 },
};

const struct listing_kind mr_counter_listing = { &mr_counter_kind, .fields = mr_fields,
						 .soft_row_end = true };

static int accept_anything(struct filter *filter __maybe_unused, const char *text __maybe_unused)
{
	return 0;
}

static bool match_everything(const struct filter *filter __maybe_unused,
			     const struct value *value __maybe_unused)
{
	return true;
}

/* For a key that iproute2 accepts although the kernel reports nothing to test it against. */
static const struct field_type field_ignored = {
	.parse = accept_anything,
	.match = match_everything,
};

static const struct field qp_fields[] = {
	{ "cntn", ATTR(STAT_COUNTER_ID), &field_u32, .filter = 1 },
	{ "qp-type", ATTR(RES_TYPE), &field_enum, .filter = 4, .names = qp_types },
	PID_FIELD(3),
	COMM_FIELD(6),
	COUNTERS_FIELD,
	{ "lqpn", ATTR(RES_QP), &field_qp_numbers, .filter = 2 },
	{ "optional-counters", ATTR(STAT_COUNTER_ID), &field_ignored, .filter = 5,
	  .shown = SHOWN_NEVER },
	{ 0 },
};

const struct listing_kind qp_counter_listing = { &qp_counter_kind, .fields = qp_fields };

int counters_fail(const struct target *target, int err, const char *action)
{
	static const struct name cures[] = { { EINVAL, "Its driver has no counters." }, { 0 } };

	if (!counters_are_lacking(target, err))
		return target_fail(target, err, NULL, action);
	return target->scope->word ? target_fail(target, err, cures, action) : 0;
}

static int show_port(const struct target *target)
{
	static const struct field fields[] = { COUNTERS_FIELD, { 0 } };
	struct attrs reply;
	int err = nldev_get(target_request(target, RDMA_NLDEV_CMD_STAT_GET), &reply);

	if (err)
		return counters_fail(target, err, "read the counters of");
	print_row_begin();
	print_link_head_unindexed(target->device, target->port);
	fields_print(fields, &(struct row){ .attrs = &reply });
	print_row_end();
	return 0;
}

int counters_show_ports(const struct scope *scope)
{
	return scope_each_port(scope, show_port, NULL);
}
