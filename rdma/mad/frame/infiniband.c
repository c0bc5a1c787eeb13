// SPDX-License-Identifier: GPL-2.0-only
/* InfiniBand's own headers, of which RoCE has the inner ones too. */
#include <netinet/in.h>
#include <string.h>

#include "mad/frame/layers.h"
#include "mad/frame/wire.h"
#include "mad/header.h"

static void set_gid(struct mad_address *address, const uint8_t *bytes, size_t size)
{
	static const uint8_t unknown[sizeof(address->gid)];

	memset(address->gid, 0, sizeof(address->gid));
	if (size == sizeof(struct in_addr))
		address->gid[10] = address->gid[11] = 0xff;
	memcpy(address->gid + sizeof(address->gid) - size, bytes, size);
	address->has_gid = memcmp(address->gid, unknown, sizeof(unknown)) != 0;
}

void set_gids(struct frame *frame, const uint8_t *source, size_t size)
{
	set_gid(&frame->record->source, source, size);
	set_gid(&frame->record->destination, source + size, size);
}

enum verdict parse_transport(struct frame *frame, size_t claimed)
{
	const uint8_t *bth = take(frame, BTH_SIZE), *deth;
	struct mad_record *record = frame->record;
	bool is_sent = record->origin.direction == MAD_TX;
	uint32_t to, from;
	size_t overhead;

	if (!bth)
		return too_short(frame);
	if (bth[0] != UD_SEND_ONLY)
		return VERDICT_DATA;
	deth = take(frame, DETH_SIZE);
	if (!deth)
		return too_short(frame);
	to = get_be(bth + 5, 3);
	from = get_be(deth + 5, 3);
	overhead = BTH_SIZE + DETH_SIZE + (bth[1] >> 4 & 3) + ICRC_SIZE;
	/* Our own QP 1 also answers requests that came from other QPs. */
	if ((to > 1 && !(is_sent && from == 1)) || claimed < overhead)
		return VERDICT_DATA;

	record->origin.qp = is_sent && from <= 1 ? from : to;
	record->remote_qpn = is_sent ? to : from;
	record->length = MIN(MIN(claimed - overhead, frame->captured), MAD_MAX_SIZE);
	/* For a length that it does not know, gcc picks an instruction that is slow to start. */
	if (record->length == MAD_SIZE) {
		memcpy(record->data, frame->at, MAD_SIZE);
	} else {
		memset(record->data, 0, MAD_HEAD_SIZE);
		memcpy(record->data, frame->at, record->length);
	}
	/* A runt that was captured whole is shown as what it is. */
	if (record->length >= MAD_HEADER_SIZE || record->length == claimed - overhead)
		return VERDICT_MAD;
	return VERDICT_CUT_MAD;
}

enum verdict parse_grh(struct frame *frame)
{
	const uint8_t *grh = take(frame, GRH_SIZE);

	if (!grh)
		return too_short(frame);
	set_gids(frame, grh + 8, 16);
	return grh[6] == GRH_NEXT_BTH ? parse_transport(frame, get_be(grh + 4, 2)) :
					VERDICT_NOT_RDMA;
}

static void set_lid(struct mad_address *address, const uint8_t *bytes)
{
	address->lid = get_be(bytes, 2);
	address->has_lid = address->lid != 0;
}

enum verdict parse_infiniband(struct frame *frame)
{
	const uint8_t *lrh = take(frame, LRH_SIZE);
	size_t length;

	if (!lrh)
		return too_short(frame);
	set_lid(&frame->record->destination, lrh + 2);
	set_lid(&frame->record->source, lrh + 6);
	if ((lrh[1] & 3) == LRH_NEXT_GRH)
		return parse_grh(frame);
	length = (get_be(lrh + 4, 2) & 0x7ff) * 4;
	if ((lrh[1] & 3) != LRH_NEXT_BTH || length <= LRH_SIZE)
		return VERDICT_NOT_RDMA;
	return parse_transport(frame, length - LRH_SIZE);
}
