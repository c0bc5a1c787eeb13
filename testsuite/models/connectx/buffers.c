// SPDX-License-Identifier: GPL-2.0-only
/* Where a queue lies: in pages that the driver lists, or in a UMEM that a DEVX program names. */
#include "model.h"

/* The driver gives an offset into the first page in this many parts of a page. */
#define PAGE_PARTS 64

/* NOLINTBEGIN(bugprone-macro-parentheses): @wq names a member. */
#define WORK_QUEUE(type)                                                                    \
	{                                                                                   \
		offsetof(LAYOUT(type), ctx.wq.pas) / 8, PLACE(type, ctx.wq.log_wq_pg_sz),   \
			PLACE(type, ctx.wq.page_offset), PLACE(type, ctx.wq.dbr_addr),      \
			PLACE(type, ctx.wq.wq_umem_valid), PLACE(type, ctx.wq.wq_umem_id),  \
			PLACE(type, ctx.wq.wq_umem_offset), PLACE(type, ctx.wq.dbr_umem_id) \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

/* The driver never reads these fields, so its header has them as reserved. */
#define UNNAMED(type, member, first_bit, bits)                     \
	{                                                          \
		offsetof(LAYOUT(type), member) + (first_bit), bits \
	}

static const struct layout {
	size_t pages;
	struct field log_page_size, page_offset, record;
	struct field has_umems, umem, umem_offset, record_umem;
} layouts[KINDS] = {
	[KIND_EQ] = { offsetof(LAYOUT(create_eq_in), pas) / 8,
		      .log_page_size = PLACE(create_eq_in, eq_context_entry.log_page_size) },
	[KIND_CQ] = { offsetof(LAYOUT(create_cq_in), pas) / 8,
		      PLACE(create_cq_in, cq_context.log_page_size),
		      PLACE(create_cq_in, cq_context.page_offset),
		      PLACE(create_cq_in, cq_context.dbr_addr), PLACE(create_cq_in, cq_umem_valid),
		      UNNAMED(create_cq_in, cq_context, 0x240, 32),
		      UNNAMED(create_cq_in, cq_context, 0x200, 64),
		      UNNAMED(create_cq_in, cq_context, 0x20, 32) },
	[KIND_QP] = { offsetof(LAYOUT(create_qp_in), pas) / 8,
		      PLACE(create_qp_in, qpc.log_page_size), PLACE(create_qp_in, qpc.page_offset),
		      PLACE(create_qp_in, qpc.dbr_addr), PLACE(create_qp_in, wq_umem_valid),
		      PLACE(create_qp_in, wq_umem_id), PLACE(create_qp_in, wq_umem_offset),
		      UNNAMED(create_qp_in, qpc, 0x720, 32) },
	[KIND_RMP] = WORK_QUEUE(create_rmp_in),
	[KIND_SQ] = WORK_QUEUE(create_sq_in),
	[KIND_RQ] = WORK_QUEUE(create_rq_in),
};

static u64 address_in(const struct buffer *buffer, u64 offset)
{
	u64 at = buffer->offset + offset;
	u64 page = get_be(buffer->pages + at / buffer->page_size * sizeof(u64), sizeof(u64));

	return (page & -64UL) + at % buffer->page_size;
}

u8 *buffer_at(struct adapter *adapter, const struct buffer *buffer, size_t offset, size_t size)
{
	return guest_memory(adapter, address_in(buffer, offset), size);
}

static struct buffer part_of_umem(const struct object *umem, u64 offset)
{
	return (struct buffer){ PART(create_umem_in, umem->in, umem.mtt),
				PAGE_BYTES << GET(create_umem_in, umem->in, umem.log_page_size),
				GET(create_umem_in, umem->in, umem.page_offset) + offset };
}

enum status buffer_attach(struct adapter *adapter, struct object *queue)
{
	const struct layout *layout = &layouts[queue->kind];
	u64 page_size = PAGE_BYTES << get_field(queue->in, layout->log_page_size);
	struct object *umem, *record_umem;
	struct buffer record;

	queue->record = get_field(queue->in, layout->record);
	queue->buffer = (struct buffer){ queue->in + layout->pages, page_size,
					 get_field(queue->in, layout->page_offset) * page_size /
						 PAGE_PARTS };
	if (!get_field(queue->in, layout->has_umems))
		return STATUS_OK;

	umem = object_named(adapter, KIND_UMEM, get_field(queue->in, layout->umem));
	record_umem = object_named(adapter, KIND_UMEM, get_field(queue->in, layout->record_umem));
	if (!umem || !record_umem)
		return STATUS_BAD_RESOURCE;
	object_use(queue, USES_BUFFER_UMEM, umem);
	object_use(queue, USES_RECORD_UMEM, record_umem);
	queue->buffer = part_of_umem(umem, get_field(queue->in, layout->umem_offset));
	record = part_of_umem(record_umem, queue->record);
	queue->record = address_in(&record, 0);
	return STATUS_OK;
}
