/* SPDX-License-Identifier: GPL-2.0-only */
/* MADs in the frames of capture files. */
#ifndef MAD_FRAME_H
#define MAD_FRAME_H

#include "mad/record.h"
#include "pcap/pcapng.h"

#define LINKTYPE_ERF 197

/* ERF, LRH, GRH, BTH and DETH; padding and the two CRCs. */
#define FRAME_MAX_SIZE (16 + 8 + 40 + 12 + 8 + MAD_MAX_SIZE + 3 + 6)

/* Room for a record and its MAD. */
union record_buffer {
	struct mad_record record;
	char room[sizeof(struct mad_record) + MAD_MAX_SIZE];
};

#define FRAME_MAX_DEPTH 8 /* of tunnels in tunnels */

/* What a frame is, from the most telling to the least. */
enum verdict {
	VERDICT_MAD,  /* a UD send to QP 0 or 1 */
	VERDICT_MANY, /* of frames, each of which has had its own */
	VERDICT_CUT_MAD,
	VERDICT_DATA,
	VERDICT_CUT, /* too early to tell */
	VERDICT_TOO_DEEP,
	VERDICT_UNKNOWN_TUNNEL,
	VERDICT_UNKNOWN_LINK,
	VERDICT_NOT_RDMA,
	VERDICTS
};

/* The number that was not known. It is hexadecimal if the name ends in "0x". */
struct clue {
	const char *name; /* NULL for none */
	unsigned int number;
};

struct frame_reader {
	/* Returns false to stop. Only a MAD has a whole @record. */
	bool (*handler)(struct frame_reader *reader, enum verdict verdict,
			struct mad_record *record);
	bool prefers_own_time; /* a frame's, to that of its container */
	bool is_stopped;
	struct clue clue;	/* to the verdict at hand */
	uint64_t lost;		/* as the frames have said so far */
	uint64_t sampling_rate; /* the largest so far: one packet in so many */
};

/* Fills in what the frame tells, and leaves the rest; set the direction first, if it is known. */
void frame_parse(struct frame_reader *reader, union record_buffer *buffer, unsigned int link_type,
		 const struct packet *packet);

/* Writes an ERF record, and returns its length. What is not known becomes zeros. */
size_t frame_build(uint8_t frame[FRAME_MAX_SIZE], const struct mad_record *record);

#endif
