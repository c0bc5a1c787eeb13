/* SPDX-License-Identifier: GPL-2.0-only */
/* A parser for each layer. It takes its header off the frame, and calls the next. */
#ifndef MAD_FRAME_LAYERS_H
#define MAD_FRAME_LAYERS_H

#include "base/bytes.h"
#include "mad/frame.h"

#define ETHERTYPE_IPV4 0x0800
#define ETHERTYPE_IPV6 0x86dd
#define ETHERTYPE_MPLS 0x8847
#define ETHERTYPE_MPLS_MULTICAST 0x8848

struct frame {
	const uint8_t *at;
	size_t captured; /* from here on */
	bool is_cut;
	unsigned int depth;
	struct frame_reader *reader;
	struct mad_record *record;
};

typedef enum verdict layer_parser(struct frame *frame);

/* The next @size bytes, or NULL if the capture ends before. */
static inline const uint8_t *take(struct frame *frame, size_t size)
{
	const uint8_t *bytes = frame->at;

	if (size > frame->captured)
		return NULL;
	frame->at += size;
	frame->captured -= size;
	return bytes;
}

/* The verdict when take() has failed. */
static inline enum verdict too_short(const struct frame *frame)
{
	return frame->is_cut ? VERDICT_CUT : VERDICT_NOT_RDMA;
}

/* Returns @verdict, which is because of this @number, as in "UDP port %u". */
static inline enum verdict because_of(struct frame *frame, enum verdict verdict, const char *name,
				      unsigned int number)
{
	frame->reader->clue = (struct clue){ name, number };
	return verdict;
}

/* Tells the reader's handler. */
void frame_conclude(struct frame *frame, enum verdict verdict);

layer_parser parse_infiniband, parse_grh, parse_ethernet, parse_ip, parse_sflow;

/* @claimed is the length up to and with the ICRC, as the headers give it. */
enum verdict parse_transport(struct frame *frame, size_t claimed);
enum verdict parse_ethertype(struct frame *frame, unsigned int type);

/* Sets the record's GIDs from addresses of 4 or 16 bytes, which lie side by side. */
void set_gids(struct frame *frame, const uint8_t *source, size_t size);

enum carrier {
	IN_ETHERNET,
	IN_IP,
	IN_UDP,
};

/* By its ethertype, IP protocol or UDP port. Whatever is no tunnel is no RDMA either. */
enum verdict parse_tunnel(struct frame *frame, enum carrier carrier, unsigned int number);

#endif
