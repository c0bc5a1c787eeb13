// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/umad_sa.h>
#include <infiniband/umad_sm.h>
#include <string.h>

#include "base/bytes.h"
#include "mad/classes.h"
#include "mad/dissection.h"
#include "mad/record.h"

#define RMPP_HEADER_END 36
#define SA_HEADER_SIZE (SA_DATA_OFFSET - RMPP_HEADER_END)
#define SMP_DATA_OFFSET 64
#define PERF_DATA_OFFSET 64
#define CC_LOG_OFFSET 32
#define CC_DATA_OFFSET 64
#define OPA_SMP_DATA_OFFSET 32
#define MULTI_PATH_GIDS (1ULL << 22)

const struct name rmpp_types[] = {
	{ RMPP_DATA, "data" },	 { RMPP_ACK, "ack" },	      { RMPP_STOP, "stop" },
	{ RMPP_ABORT, "abort" }, { RMPP_UNKNOWN, "unknown" }, { 0 },
};

const struct name rmpp_statuses[] = {
	{ 1, "resources exhausted" },
	{ 118, "total time too long" },
	{ 119, "inconsistent last segment and length" },
	{ 120, "inconsistent first segment and number" },
	{ 121, "bad RMPP type" },
	{ 122, "window too small" },
	{ 123, "segment number too big" },
	{ 124, "illegal status" },
	{ 125, "unsupported version" },
	{ 126, "too many retries" },
	{ 127, "unspecified" },
	{ 0 },
};

static bool is_smp(const uint8_t *mad)
{
	return mad_class(mad) == MAD_CLASS_SMP_LID || mad_class(mad) == MAD_CLASS_SMP_DIRECTED;
}

static bool class_has_rmpp(uint8_t class)
{
	return class == MAD_CLASS_SA || class == UMAD_CLASS_DEVICE_MGMT ||
	       class == UMAD_CLASS_DEVICE_ADM || class == UMAD_CLASS_BIS ||
	       mad_class_has_oui(class);
}

static struct rmpp read_rmpp(const uint8_t *mad, size_t length)
{
	uint8_t type = mad[25], flags = mad[26];

	if (length < RMPP_HEADER_END || !class_has_rmpp(mad_class(mad)) ||
	    !(flags & UMAD_RMPP_FLAG_ACTIVE))
		return (struct rmpp){ .type = RMPP_NONE };
	return (struct rmpp){
		.type = type >= RMPP_DATA && type <= RMPP_ABORT ? type : RMPP_UNKNOWN,
		.first = flags & 2,
		.last = flags & 4,
		.status = mad[27],
		.segment = get_be(mad + 28, 4),
		.length_or_window = get_be(mad + 32, 4),
	};
}

static struct mad_part part_of(const struct mad_field *layout, const uint8_t *mad, size_t length,
			       size_t offset)
{
	offset = MIN(offset, length);
	return (struct mad_part){ layout, mad + offset, length - offset, MAD_EVERY_COMPONENT };
}

static void dissect_foreign(struct mad_dissection *parts, const uint8_t *mad, size_t length)
{
	size_t offset = MAD_HEADER_SIZE;

	if (is_smp(mad)) {
		parts->class_header = part_of(smp_lid_header, mad, length, 0);
		offset = OPA_SMP_DATA_OFFSET;
	} else if (mad_class(mad) == MAD_CLASS_SA) {
		parts->class_header = part_of(sa_header, mad, length, 0);
		offset = SA_DATA_OFFSET;
	}
	parts->payload = part_of(NULL, mad, length, offset);
}

/* These classes have a key right after the common header, where their bytes begin. */
static void find_leading_key(struct mad_dissection *parts, const uint8_t *mad, size_t length)
{
	uint8_t class = mad_class(mad);
	const struct mad_field *header = NULL;

	if (class == UMAD_CLASS_BM)
		header = bm_header;
	else if (class == UMAD_CLASS_CONG_MGMT)
		header = cc_header;
	else if (class >= UMAD_CLASS_VENDOR_RANGE1_START && class <= UMAD_CLASS_VENDOR_RANGE1_END)
		header = vendor_header;
	if (header)
		parts->class_header = part_of(header, mad, length, 0);
}

static bool has_failed(const struct mad_dissection *parts, const uint8_t *mad)
{
	return parts->is_response && mad_status(mad) && mad_status(mad) != UMAD_STATUS_REDIRECT;
}

static void dissect_sa(struct mad_dissection *parts, const uint8_t *mad, size_t length,
		       const struct mad_field *layout)
{
	const struct rmpp *rmpp = &parts->rmpp;
	struct mad_part *payload = &parts->payload;

	parts->class_header = part_of(sa_header, mad, length, 0);
	*payload = part_of(layout, mad, length, SA_DATA_OFFSET);
	if (length < SA_DATA_OFFSET)
		return;

	if (parts->is_response && rmpp->type == RMPP_DATA) {
		parts->is_table = true;
		parts->record_size = get_be(mad + 44, 2) * 8;
		if (rmpp->last)
			payload->length =
				MIN(payload->length,
				    MAX(rmpp->length_or_window, SA_HEADER_SIZE) - SA_HEADER_SIZE);
	} else if ((!parts->is_response || has_failed(parts, mad)) &&
		   mad_attr(mad) > UMAD_ATTR_INFORM_INFO) {
		/* Only records have components. The last bit is spare, and means "all" here. */
		payload->components = get_be(mad + 48, 8) & ~(1ULL << 63);
		if (mad_attr(mad) == UMAD_SA_ATTR_MULTI_PATH_REC)
			payload->components |= MULTI_PATH_GIDS;
	}
}

/* The SA and PerfMgt return a request with their refusal, or else zeros. */
static bool echoes_request(const struct mad_dissection *parts, const uint8_t *mad)
{
	static const uint8_t zeros[MAD_SIZE];
	const struct mad_part *payload = &parts->payload;

	return (mad_class(mad) == MAD_CLASS_SA || mad_class(mad) == MAD_CLASS_PERF) &&
	       mad_attr(mad) > UMAD_ATTR_NOTICE && payload->components && !parts->is_table &&
	       mad_method(mad) != UMAD_SA_METHOD_GET_MULTI_RESP &&
	       memcmp(payload->bytes, zeros, payload->length) != 0;
}

static bool payload_is_void(const struct mad_dissection *parts, const uint8_t *mad)
{
	const struct rmpp *rmpp = &parts->rmpp;

	if (rmpp->type > RMPP_DATA)
		return true;
	if (has_failed(parts, mad))
		return parts->payload.layout && !echoes_request(parts, mad);
	/* A layout is of a request's first segment. */
	if (rmpp->type == RMPP_DATA && !rmpp->first && !parts->is_table)
		return parts->payload.layout;
	return mad_method(mad) == UMAD_METHOD_GET &&
	       (is_smp(mad) || mad_attr(mad) == UMAD_ATTR_CLASS_PORT_INFO ||
		(mad_class(mad) == UMAD_CLASS_CONG_MGMT && parts->payload.layout));
}

static void dissect(struct mad_dissection *parts, const uint8_t *mad, size_t length)
{
	uint8_t class = mad_class(mad);
	const struct mad_field *layout;

	/* Member by member: gcc clears a whole struct with an instruction that is slow to start. */
	parts->attribute = mad_attribute_of(class, mad_attr(mad));
	parts->is_response = mad_method(mad) & UMAD_METHOD_RESP_MASK ||
			     mad_method(mad) == UMAD_METHOD_TRAP_REPRESS;
	parts->rmpp = read_rmpp(mad, length);
	parts->class_header = (struct mad_part){ 0 };
	parts->is_truncated = parts->is_table = false;
	parts->record_size = 0;
	find_leading_key(parts, mad, length);

	if (mad_base_version(mad) != UMAD_BASE_VERSION) {
		dissect_foreign(parts, mad, length);
		return;
	}
	parts->is_truncated = length < MAD_SIZE;
	length = MIN(length, MAD_SIZE);
	layout = parts->attribute ? parts->attribute->layout : NULL;

	if (is_smp(mad)) {
		parts->class_header = part_of(class == MAD_CLASS_SMP_LID ? smp_lid_header :
									   smp_directed_header,
					      mad, length, 0);
		parts->payload = part_of(layout, mad,
					 MIN(length, SMP_DATA_OFFSET + UMAD_LEN_SMP_DATA),
					 SMP_DATA_OFFSET);
	} else if (class == MAD_CLASS_SA) {
		dissect_sa(parts, mad, length, layout);
	} else if (class == MAD_CLASS_PERF) {
		parts->payload = part_of(layout, mad, length, PERF_DATA_OFFSET);
		/* A Get says only which port it wants, in the second field. */
		if (layout && (mad_method(mad) == UMAD_METHOD_GET || has_failed(parts, mad)))
			parts->payload.length = MIN(parts->payload.length,
						    mad_attr(mad) == PERF_ATTR_SAMPLES_RESULT ? 0U :
												2U);
	} else if (class == UMAD_CLASS_CONG_MGMT && layout) {
		parts->payload = part_of(layout, mad, length,
					 mad_attr(mad) == CC_ATTR_LOG ? CC_LOG_OFFSET :
									CC_DATA_OFFSET);
	} else if (class == MAD_CLASS_CM) {
		parts->payload = part_of(layout, mad, length, MAD_HEADER_SIZE);
	} else {
		parts->payload = part_of(NULL, mad, length,
					 mad_class_has_oui(class) ? MAD_HEAD_SIZE :
								    MAD_HEADER_SIZE);
	}

	if (payload_is_void(parts, mad)) {
		parts->payload.length = 0;
		parts->is_table = false;
	}
}

void mad_dissect(struct mad_dissection *parts, const uint8_t *mad, size_t length)
{
	dissect(parts, mad, length);
	/* In a class that has keys, one may lie anywhere in what is not decoded. */
	parts->payload_is_secret = !parts->payload.layout && (parts->class_header.layout ||
							      mad_class_has_oui(mad_class(mad)));
}
