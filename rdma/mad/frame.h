/* SPDX-License-Identifier: GPL-2.0-only */
/* MADs in the frames of capture files. */
#ifndef MAD_FRAME_H
#define MAD_FRAME_H

#include "base/util.h"
#include "mad/record.h"

#define LINKTYPE_ERF 197

/* ERF, LRH, GRH, BTH and DETH; padding and the two CRCs. */
#define FRAME_MAX_SIZE (16 + 8 + 40 + 12 + 8 + MAD_MAX_SIZE + 3 + 6)

/* Room for a record and its MAD. */
union record_buffer {
	struct mad_record record;
	char room[sizeof(struct mad_record) + MAD_MAX_SIZE];
};

bool frame_knows(unsigned int link_type);

/*
 * False unless the frame is a UD send to QP 0 or 1. Fills in what the frame
 * tells, and leaves the rest; set the direction first, if it is known.
 */
bool frame_parse(union record_buffer *buffer, unsigned int link_type, const uint8_t *frame,
		 size_t length);

/* Writes an ERF record, and returns its length. What is not known becomes zeros. */
size_t frame_build(uint8_t frame[FRAME_MAX_SIZE], const struct mad_record *record);

#endif
