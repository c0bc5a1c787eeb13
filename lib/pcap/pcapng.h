/* SPDX-License-Identifier: GPL-2.0-only */
/* The numbers of the pcapng format, and writing it. */
#ifndef PCAP_PCAPNG_H
#define PCAP_PCAPNG_H

#include "base/util.h"

#define PCAPNG_BYTE_ORDER_MAGIC 0x1a2b3c4d

enum pcapng_block {
	PCAPNG_INTERFACE = 1,
	PCAPNG_OBSOLETE_PACKET = 2,
	PCAPNG_SIMPLE_PACKET = 3,
	PCAPNG_STATISTICS = 5,
	PCAPNG_PACKET = 6,
	PCAPNG_SECTION = 0x0a0d0d0a,
};

/* Each block type numbers its options anew. */
enum pcapng_option {
	PCAPNG_END_OF_OPTIONS = 0,
	PCAPNG_COMMENT = 1,
	PCAPNG_SECTION_APPLICATION = 4,
	PCAPNG_INTERFACE_NAME = 2,
	PCAPNG_INTERFACE_RESOLUTION = 9,
	PCAPNG_INTERFACE_TIME_OFFSET = 14,
	PCAPNG_PACKET_FLAGS = 2,
	PCAPNG_PACKET_DROPS = 4,
	PCAPNG_STATISTICS_START = 2,
	PCAPNG_STATISTICS_END = 3,
	PCAPNG_STATISTICS_INTERFACE_DROPS = 5,
	PCAPNG_STATISTICS_SYSTEM_DROPS = 7,
};

/* The low bits of a packet's flags. */
enum packet_direction {
	PACKET_UNDIRECTED = 0,
	PACKET_INBOUND = 1,
	PACKET_OUTBOUND = 2,
};

struct packet {
	uint32_t interface;
	uint64_t time_ns;
	enum packet_direction direction;
	const uint8_t *data;
	size_t length;
	bool is_cut;	     /* by the snap length */
	const char *comment; /* not terminated */
	size_t comment_length;
};

/* The most that one of our blocks takes beyond its name, or its packet and comment. */
#define PCAPNG_BLOCK_OVERHEAD 56

#define PCAPNG_STATISTICS_SIZE 64

struct time_span {
	uint64_t first_ns, last_ns;
};

struct pcapng_writer;

/*
 * See destination.h for @keeps_old and @is_whole. After a failed write, which is
 * reported once, the file ends with the last whole block.
 */
struct pcapng_writer *pcapng_create(const char *path, bool keeps_old, const char *application);

/* Interfaces are numbered from 0, as they are added. */
void pcapng_add_interface(struct pcapng_writer *writer, unsigned int link_type, const char *name);
void pcapng_add_packet(struct pcapng_writer *writer, const struct packet *packet);

/*
 * @recorded is left out if it begins at 0. In a regular file this takes the place of a block of
 * the same start that nothing has followed, so that a quiet time takes no room.
 */
void pcapng_add_statistics(struct pcapng_writer *writer, struct time_span recorded,
			   uint64_t drops_so_far);

/* With what is not yet flushed. */
uint64_t pcapng_size(const struct pcapng_writer *writer);

bool pcapng_has_failed(const struct pcapng_writer *writer);
int pcapng_flush(struct pcapng_writer *writer);
int pcapng_close(struct pcapng_writer *writer, bool is_whole);

#endif
