// SPDX-License-Identifier: GPL-2.0-only
/* Memory keys: from a key and an address to the guest's memory, and the UMRs that change keys. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "transport.h"

#define MKC(mkey, member) GET(create_mkey_in, (mkey)->in, memory_key_mkey_entry.member)
#define CONTEXT(member) PLACE(mkc, member)
#define INLINE_DATA BIT(31)
#define END_OF_LIST 0x100
#define DEEPEST_INDIRECTION 4

/* struct mlx5_wqe_umr_ctrl_seg, after the control segment */
enum {
	UMR_FLAGS = 16,
	UMR_OCTWORDS = 20,
	UMR_OFFSET_LOW = 22,
	UMR_MASK = 24,
	UMR_OFFSET_HIGH = 32,
	UMR_CONTEXT = 64,
	UMR_DATA = 128,
	UMR_HAS_OFFSET = 0x10,
	UMR_IS_INLINE = 0x80,
};

static size_t table_size(const struct object *mkey)
{
	return MKC(mkey, translations_octword_size) * SEGMENT_BYTES;
}

/* Made on first use, since most of the keys that the driver caches are never used. */
static u8 *table_of(struct object *mkey)
{
	size_t given = GET(create_mkey_in, mkey->in, translations_octword_actual_size) *
		       SEGMENT_BYTES;

	if (mkey->translations)
		return mkey->translations;
	mkey->translations = calloc(1, table_size(mkey) + 1);
	if (!mkey->translations)
		err(1, "a key's translations");
	return memcpy(mkey->translations, PART(create_mkey_in, mkey->in, klm_pas_mtt),
		      MIN(MIN(given, table_size(mkey)), mkey->in_size - SIZE_OF(create_mkey_in)));
}

static struct object *usable_key(struct adapter *adapter, u32 key, u64 address, size_t size,
				 enum access access)
{
	static const struct field rights[] = {
		[LOCAL_READ] = CONTEXT(lr),	   [LOCAL_WRITE] = CONTEXT(lw),
		[REMOTE_READ] = CONTEXT(rr),	   [REMOTE_WRITE] = CONTEXT(rw),
		[REMOTE_ATOMIC_READ] = CONTEXT(a), [REMOTE_ATOMIC_WRITE] = CONTEXT(a),
	};
	struct object *mkey = object_find(adapter, KIND_MKEY, key >> 8);
	u64 offset = mkey ? address - MKC(mkey, start_addr) : 0;

	if (!mkey || MKC(mkey, free) || MKC(mkey, mkey_7_0) != (u8)key ||
	    !get_field(PART(create_mkey_in, mkey->in, memory_key_mkey_entry), rights[access]))
		return NULL;
	return MKC(mkey, length64) || (offset < MKC(mkey, len) && size <= MKC(mkey, len) - offset) ?
		       mkey :
		       NULL;
}

/* Returns the memory at @address or NULL, and cuts @size to what lies there in one piece. */
static u8 *translate(struct adapter *adapter, u32 key, u64 address, size_t *size,
		     enum access access)
{
	for (int depth = 0; depth < DEEPEST_INDIRECTION; depth++) {
		struct object *mkey = usable_key(adapter, key, address, *size, access);
		u64 mode, unit, offset, at;
		const u8 *entry;

		if (!mkey)
			return NULL;
		mode = MKC(mkey, access_mode_1_0);
		if (mode == MLX5_MKC_ACCESS_MODE_PA)
			return guest_memory(adapter, address, *size);
		unit = BIT(MKC(mkey, log_page_size));
		offset = address - MKC(mkey, start_addr);
		if (mode == MLX5_MKC_ACCESS_MODE_MTT)
			offset += MKC(mkey, start_addr) % unit;
		at = offset / unit *
		     (mode == MLX5_MKC_ACCESS_MODE_MTT ? sizeof(u64) : SEGMENT_BYTES);
		if (mode == MLX5_MKC_ACCESS_MODE_KLMS || at >= table_size(mkey))
			return NULL;
		entry = table_of(mkey) + at;
		*size = MIN(*size, unit - offset % unit);
		if (mode == MLX5_MKC_ACCESS_MODE_MTT) {
			u64 page = get_be(entry, sizeof(u64)) & -PAGE_BYTES;

			return page ? guest_memory(adapter, page + offset % unit, *size) : NULL;
		}
		key = get_be(entry + DATA_KEY, 4);
		address = get_be(entry + DATA_ADDRESS, 8) + offset % unit;
	}
	return NULL;
}

bool key_copy(struct adapter *adapter, u32 key, u64 address, struct bytes bytes, enum access access)
{
	bool writes = access == LOCAL_WRITE || access == REMOTE_WRITE ||
		      access == REMOTE_ATOMIC_WRITE;

	while (bytes.size) {
		size_t part = bytes.size;
		u8 *memory = translate(adapter, key, address, &part, access);

		if (!memory)
			return false;
		memcpy(writes ? memory : bytes.data, writes ? bytes.data : memory, part);
		address += part;
		bytes = skip(bytes, part);
	}
	return true;
}

struct segment {
	size_t size;
	const u8 *inline_data;
	u32 key;
	u64 address;
};

/* Takes the first off the list, or returns false. In a receive, the inline bit allows padding. */
static bool next_segment(struct bytes *list, struct segment *segment, bool is_receive)
{
	u64 count;

	if (list->size < SEGMENT_BYTES)
		return false;
	count = get_be(list->data, 4);
	*segment = (struct segment){ count & ~INLINE_DATA, NULL, get_be(list->data + DATA_KEY, 4),
				     get_be(list->data + DATA_ADDRESS, 8) };
	if (count & INLINE_DATA && !is_receive) {
		segment->inline_data = list->data + 4;
		segment->size = MIN(segment->size, list->size - 4);
		*list = skip(*list, (4 + segment->size + SEGMENT_BYTES - 1) & -SEGMENT_BYTES);
		return true;
	}
	*list = skip(*list, SEGMENT_BYTES);
	return segment->key != END_OF_LIST;
}

size_t segments_length(struct bytes segments)
{
	struct segment segment;
	size_t length = 0;

	while (next_segment(&segments, &segment, false))
		length += segment.size;
	return length;
}

enum outcome gather(struct adapter *adapter, struct bytes segments, struct bytes *payload)
{
	struct segment segment;

	*payload = (struct bytes){ malloc(segments_length(segments) + 1), 0 };
	if (!payload->data)
		err(1, "a message");
	for (; next_segment(&segments, &segment, false); payload->size += segment.size) {
		struct bytes part = { payload->data + payload->size, segment.size };

		if (segment.inline_data)
			memcpy(part.data, segment.inline_data, part.size);
		else if (!key_copy(adapter, segment.key, segment.address, part, LOCAL_READ))
			return LOCAL_PROTECTION_ERROR;
	}
	return DONE;
}

enum outcome scatter(struct adapter *adapter, struct bytes segments, struct bytes payload)
{
	struct segment segment;

	for (; payload.size && next_segment(&segments, &segment, true);
	     payload = skip(payload, segment.size))
		if (!key_copy(adapter, segment.key, segment.address,
			      (struct bytes){ payload.data, MIN(payload.size, segment.size) },
			      LOCAL_WRITE))
			return LOCAL_PROTECTION_ERROR;
	return payload.size ? LOCAL_LENGTH_ERROR : DONE;
}

static enum outcome update_table(struct adapter *adapter, struct object *mkey, struct bytes wqe)
{
	const u8 *in = wqe.data;
	u64 octword = get_be(in + UMR_OFFSET_HIGH, 4) << 16 | get_be(in + UMR_OFFSET_LOW, 2);
	u64 offset = in[UMR_FLAGS] & UMR_HAS_OFFSET ? octword * SEGMENT_BYTES : 0;
	size_t size = get_be(in + UMR_OCTWORDS, 2) * SEGMENT_BYTES;
	struct bytes part;

	/* The driver rounds the length up to 64 bytes, which can reach past the table. */
	if (!size || offset >= table_size(mkey))
		return size ? LOCAL_LENGTH_ERROR : DONE;
	part = (struct bytes){ table_of(mkey) + offset, MIN(size, table_size(mkey) - offset) };
	if (in[UMR_FLAGS] & UMR_IS_INLINE) {
		memcpy(part.data, in + UMR_DATA, MIN(part.size, skip(wqe, UMR_DATA).size));
		return DONE;
	}
	return key_copy(adapter, get_be(in + UMR_DATA + DATA_KEY, 4),
			get_be(in + UMR_DATA + DATA_ADDRESS, 8), part, LOCAL_READ) ?
		       DONE :
		       LOCAL_PROTECTION_ERROR;
}

enum outcome key_update(struct adapter *adapter, struct bytes wqe)
{
	/* By their bits in the request's mask. */
	static const struct field fields[] = {
		[0] = CONTEXT(len), [1] = CONTEXT(log_page_size), [6] = CONTEXT(start_addr),
		[7] = CONTEXT(pd),  [13] = CONTEXT(mkey_7_0),	  [17] = CONTEXT(lr),
		[18] = CONTEXT(lw), [19] = CONTEXT(rr),		  [20] = CONTEXT(rw),
		[21] = CONTEXT(a),  [29] = CONTEXT(free),
	};
	struct object *mkey = object_named(adapter, KIND_MKEY, get_be(wqe.data + WQE_IMMEDIATE, 3));

	if (!mkey)
		return LOCAL_PROTECTION_ERROR;
	for (size_t bit = 0; bit < ARRAY_SIZE(fields); bit++)
		if (get_be(wqe.data + UMR_MASK, 8) & BIT(bit))
			set_field(PART(create_mkey_in, mkey->in, memory_key_mkey_entry),
				  fields[bit], get_field(wqe.data + UMR_CONTEXT, fields[bit]));
	return update_table(adapter, mkey, wqe);
}
