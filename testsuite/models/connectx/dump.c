// SPDX-License-Identifier: GPL-2.0-only
/*
 * Raw dumps, which 'rdma -r' shows. The driver reads only the menu and passes
 * the rest on, so a dump here is just the context; real ones have segments.
 */
#include <string.h>

#include "model.h"

#define MENU_SEGMENT 0xffff
#define CONTEXT(command, member, type) offsetof(LAYOUT(command), member) / 8, SIZE_OF(type)

/* A segment's type is its place here. */
static const struct {
	const char *name;
	enum kind kind;
	size_t offset, size;
} menu[] = {
	[1] = { "PRM_QUERY_QP", KIND_QP, CONTEXT(create_qp_in, qpc, qpc) },
	[2] = { "PRM_QUERY_CQ", KIND_CQ, CONTEXT(create_cq_in, cq_context, cqc) },
	[3] = { "PRM_QUERY_MKEY", KIND_MKEY, CONTEXT(create_mkey_in, memory_key_mkey_entry, mkc) },
};

static size_t write_menu(u8 *page)
{
	u8 *record = PART(menu_resource_dump_response, page, menu.record);

	SET(menu_resource_dump_response, page, menu.num_of_records, ARRAY_SIZE(menu) - 1);
	for (size_t type = 1; type < ARRAY_SIZE(menu); type++) {
		SET(resource_dump_menu_record, record, segment_type, type);
		memcpy(PART(resource_dump_menu_record, record, segment_name), menu[type].name,
		       strlen(menu[type].name) + 1);
		record += SIZE_OF(resource_dump_menu_record);
	}
	/* The driver takes a record only if something follows it. */
	return record - page + SIZE_OF(resource_dump_terminate_segment);
}

static size_t write_context(struct adapter *adapter, u8 *page, u64 type, u64 id)
{
	struct object *object;

	if (!type || type >= ARRAY_SIZE(menu)) {
		refuse(adapter, STATUS_BAD_PARAMETER, "a dump of type %lu is not on the menu",
		       type);
		return 0;
	}
	object = object_named(adapter, menu[type].kind, id);
	if (!object)
		return 0;
	memcpy(page, object->in + menu[type].offset, menu[type].size);
	return menu[type].size;
}

void dump_resource(struct adapter *adapter, const u8 *in, u8 *out)
{
	u8 *page = guest_memory(adapter, GET(resource_dump, in, address), PAGE_BYTES);
	u64 type = GET(resource_dump, in, segment_type);

	memset(page, 0, PAGE_BYTES);
	SET(resource_dump, out, size,
	    type == MENU_SEGMENT ?
		    write_menu(page) :
		    write_context(adapter, page, type, GET(resource_dump, in, index1)));
}
