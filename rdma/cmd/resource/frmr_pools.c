// SPDX-License-Identifier: GPL-2.0-only
/* Pools of fast-registration memory regions. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cmd/resource/kinds.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/scope.h"
#include "table/shared_fields.h"

#define KERNEL_LACKS_POOLS "This kernel has no FRMR pools; a newer one is needed."

/* A pool's key is these, in hexadecimal, joined by colons. */
static const struct key_part {
	unsigned int attr;
	uint64_t max;
} key_parts[] = {
	{ ATTR(FRMR_POOL_KEY_VENDOR_KEY), UINT64_MAX },
	{ ATTR(FRMR_POOL_KEY_NUM_DMA_BLOCKS), UINT64_MAX },
	{ ATTR(FRMR_POOL_KEY_ACCESS_FLAGS), UINT32_MAX },
	{ ATTR(FRMR_POOL_KEY_ATS), 1 },
};

static void show_key(const struct value *value)
{
	char text[ARRAY_SIZE(key_parts) * sizeof(":ffffffffffffffff")];
	size_t length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(key_parts); i++)
		length += snprintf(text + length, sizeof(text) - length, ":%" PRIx64,
				   attrs_uint(value->row->attrs, key_parts[i].attr));
	print_string(text + 1);
}

static const struct field_type field_key = { .print = show_key };

static const struct field fields[] = {
	{ "key", ATTR(FRMR_POOL_KEY), .type = &field_key },
	{ "ats", ATTR(FRMR_POOL_KEY_ATS), &field_u32, .filter = 1, .shown = SHOWN_WITH_D },
	{ "access_flags", ATTR(FRMR_POOL_KEY_ACCESS_FLAGS), &field_u32, .filter = 2,
	  .shown = SHOWN_WITH_D },
	{ "vendor_key", ATTR(FRMR_POOL_KEY_VENDOR_KEY), &field_u64, .filter = 3,
	  .shown = SHOWN_WITH_D },
	{ "num_dma_blocks", ATTR(FRMR_POOL_KEY_NUM_DMA_BLOCKS), &field_u64, .filter = 4,
	  .shown = SHOWN_WITH_D },
	{ "kernel_vendor_key", ATTR(FRMR_POOL_KEY_KERNEL_VENDOR_KEY), &field_u64,
	  .shown = SHOWN_WITH_D },
	{ "queue", ATTR(FRMR_POOL_QUEUE_HANDLES), &field_u32, .filter = 5 },
	{ "in_use", ATTR(FRMR_POOL_IN_USE), &field_u64, .filter = 6 },
	{ "max_in_use", ATTR(FRMR_POOL_MAX_IN_USE), &field_u64, .filter = 7 },
	{ "pinned", ATTR(FRMR_POOL_PINNED_HANDLES), &field_u32, .filter = 8 },
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind frmr_pool_listing = { &frmr_pool_kind, .fields = fields,
						.if_unknown = KERNEL_LACKS_POOLS };

struct pool_change {
	uint64_t aging_seconds; /* 0 to pin instead */
	uint64_t key[ARRAY_SIZE(key_parts)];
	uint64_t pinned;
};

/* Parts beyond the known ones must be 0, so that a later key format can add some. */
static int parse_key(const char *text, uint64_t *key)
{
	const char *at = text;
	size_t count = 0;

	for (; *at; count++) {
		bool known = count < ARRAY_SIZE(key_parts);
		uint64_t part;

		if (number_scan(&at, 16, &part) || part > (known ? key_parts[count].max : 0) ||
		    (*at && *at++ != ':')) {
			count = 0;
			break;
		}
		if (known)
			key[count] = part;
	}
	if (count < ARRAY_SIZE(key_parts))
		return fail(
			"Invalid pool key: %s. Give vendor_key:num_dma_blocks:access_flags:ats in "
			"hexadecimal, with ats 0 or 1.",
			text);
	return 0;
}

static void put_key(struct nlmsghdr *request, const uint64_t *key)
{
	struct nlattr *nest = mnl_attr_nest_start(request, ATTR(FRMR_POOL_KEY));

	mnl_attr_put_u64(request, key_parts[0].attr, key[0]);
	mnl_attr_put_u64(request, key_parts[1].attr, key[1]);
	mnl_attr_put_u32(request, key_parts[2].attr, key[2]);
	mnl_attr_put_u8(request, key_parts[3].attr, key[3]);
	mnl_attr_nest_end(request, nest);
}

static int apply(const struct target *target)
{
	static const struct name cures[] = {
		{ EINVAL, "Check that both the kernel and the driver have FRMR pools." },
		{ 0 },
	};
	struct nlmsghdr *request = target_request(target, RDMA_NLDEV_CMD_FRMR_POOLS_SET);
	const struct pool_change *change = target->context;
	int err;

	if (change->aging_seconds) {
		mnl_attr_put_u32(request, ATTR(FRMR_POOLS_AGING_PERIOD), change->aging_seconds);
	} else {
		mnl_attr_put_u32(request, ATTR(FRMR_POOL_PINNED_HANDLES), change->pinned);
		put_key(request, change->key);
	}
	err = nldev_set(request);
	return err ? target_fail(target, err, cures, "change the FRMR pools of") : 0;
}

static int parse_aging(struct args *args, struct pool_change *change)
{
	return args_number(args, "aging", 1, UINT32_MAX, &change->aging_seconds);
}

static int parse_pinned(struct args *args, struct pool_change *change)
{
	const char *key = args_value(args, "a pool key");

	if (!key || parse_key(key, change->key))
		return -1;
	return args_number(args, "pinned", 0, UINT32_MAX, &change->pinned);
}

int frmr_pools_set(const struct scope *scope, struct args *args)
{
	static const struct {
		const char *name;
		int (*parse)(struct args *args, struct pool_change *change);
	} settings[] = { { "aging", parse_aging }, { "pinned", parse_pinned } };
	int setting = args_choose(args, "resource set frmr_pools command", ABBREVIATED, settings);
	struct pool_change change = { 0 };

	if (setting < 0 || settings[setting].parse(args, &change) || args_end(args))
		return -1;
	return scope_each_device(scope, apply, &change);
}
