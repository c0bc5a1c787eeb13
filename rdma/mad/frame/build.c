// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/bytes.h"
#include "mad/frame.h"
#include "mad/frame/wire.h"

static void build_grh(uint8_t *grh, const struct mad_record *record, size_t payload)
{
	grh[0] = 6 << 4;
	put_be(grh + 4, 2, payload);
	grh[6] = GRH_NEXT_BTH;
	if (record->source.has_gid)
		memcpy(grh + 8, record->source.gid, 16);
	if (record->destination.has_gid)
		memcpy(grh + 24, record->destination.gid, 16);
}

static void build_transport(uint8_t *bth, const struct mad_record *record, size_t padding)
{
	bool is_sent = record->origin.direction == MAD_TX;

	bth[0] = UD_SEND_ONLY;
	bth[1] = padding << 4;
	put_be(bth + 2, 2, 0xffff); /* the default partition */
	put_be(bth + 5, 3, is_sent ? record->remote_qpn : record->origin.qp);
	put_be(bth + BTH_SIZE, 4, record->origin.qp ? GSI_QKEY : 0);
	put_be(bth + BTH_SIZE + 5, 3, is_sent ? record->origin.qp : record->remote_qpn);
	memcpy(bth + BTH_SIZE + DETH_SIZE, record->data, record->length);
}

/* ERF's time ends in 2106. A later one is left out, and a reader takes the container's. */
static void build_time(uint8_t *erf, uint64_t ns)
{
	if (ns / NS_PER_SECOND > UINT32_MAX)
		return;
	put_le(erf, 4, (((ns % NS_PER_SECOND) << 32) + NS_PER_SECOND / 2) / NS_PER_SECOND);
	put_le(erf + 4, 4, ns / NS_PER_SECOND);
}

size_t frame_build(uint8_t frame[FRAME_MAX_SIZE], const struct mad_record *record)
{
	size_t grh_size = record->source.has_gid || record->destination.has_gid ? GRH_SIZE : 0;
	size_t padding = -record->length % 4;
	size_t transport = BTH_SIZE + DETH_SIZE + record->length + padding + ICRC_SIZE;
	size_t on_wire = LRH_SIZE + grh_size + transport + VCRC_SIZE;
	uint8_t *lrh = frame + ERF_SIZE;

	memset(frame, 0, ERF_SIZE + on_wire);
	build_time(frame, record->time_ns);
	frame[8] = ERF_INFINIBAND;
	frame[9] = ERF_VARYING_LENGTH;
	put_be(frame + 10, 2, ERF_SIZE + on_wire);
	put_be(frame + 14, 2, on_wire);

	lrh[0] = record->origin.qp ? 0 : SMP_LANE << 4;
	lrh[1] = grh_size ? LRH_NEXT_GRH : LRH_NEXT_BTH;
	put_be(lrh + 2, 2, record->destination.has_lid ? record->destination.lid : 0);
	put_be(lrh + 4, 2, (on_wire - VCRC_SIZE) / 4);
	put_be(lrh + 6, 2, record->source.has_lid ? record->source.lid : 0);
	if (grh_size)
		build_grh(lrh + LRH_SIZE, record, transport);
	build_transport(lrh + LRH_SIZE + grh_size, record, padding);
	return ERF_SIZE + on_wire;
}
