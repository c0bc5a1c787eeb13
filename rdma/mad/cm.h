/* SPDX-License-Identifier: GPL-2.0-only */
/* The few CM fields that tie an exchange together, read directly. Pass a whole MAD. */
#ifndef MAD_CM_H
#define MAD_CM_H

#include "base/bytes.h"
#include "base/names.h"
#include "mad/header.h"

/* The last of these fields ends here, but for a SIDR_REP's. */
#define CM_HEAD_SIZE (MAD_HEADER_SIZE + 16)
#define CM_SIDR_REP_HEAD_SIZE (MAD_HEADER_SIZE + 20)

extern const struct name cm_reject_reasons[], cm_reject_hints[], cm_rejected_messages[],
	cm_port_spaces[];

/* A SIDR message's request ID lies in the same place. */
static inline uint32_t cm_local_id(const uint8_t *mad)
{
	return get_be(mad + MAD_HEADER_SIZE, 4);
}

static inline uint32_t cm_remote_id(const uint8_t *mad)
{
	return get_be(mad + MAD_HEADER_SIZE + 4, 4);
}

/* Of a REQ or SIDR_REQ. */
static inline uint64_t cm_service_id(const uint8_t *mad)
{
	return get_be(mad + MAD_HEADER_SIZE + 8, 8);
}

/* Of a SIDR_REP. */
static inline uint64_t cm_resolved_service_id(const uint8_t *mad)
{
	return get_be(mad + MAD_HEADER_SIZE + 12, 8);
}

/* Of a REJ or MRA: 0 for a REQ, 1 for a REP, 2 for something else. */
static inline unsigned int cm_message_concerned(const uint8_t *mad)
{
	return mad[MAD_HEADER_SIZE + 8] >> 6;
}

static inline uint16_t cm_reject_reason(const uint8_t *mad)
{
	return get_be(mad + MAD_HEADER_SIZE + 10, 2);
}

/* Port 0 of rdma_cm's UDP space, where nothing can listen, and which link check asks for. */
#define CM_PROBED_SERVICE 0x1110000

/* Whether it is the refusal that such a probe is after. This one takes a MAD of any length. */
static inline bool cm_answers_probe(const uint8_t *mad, size_t length)
{
	return length >= CM_SIDR_REP_HEAD_SIZE && mad_class(mad) == MAD_CLASS_CM &&
	       mad_attr(mad) == MAD_ATTR_CM_SIDR_REP && !mad_status(mad) &&
	       cm_resolved_service_id(mad) == CM_PROBED_SERVICE;
}

/* NULL unless the service ID is rdma_cm's, whose low 16 bits are then a port. */
static inline const char *cm_port_space(uint64_t service_id)
{
	return name_of(cm_port_spaces, service_id >> 16);
}

#endif
