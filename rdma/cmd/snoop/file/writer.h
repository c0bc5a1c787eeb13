/* SPDX-License-Identifier: GPL-2.0-only */
/* Saving records as pcapng that Wireshark decodes. */
#ifndef SNOOP_FILE_WRITER_H
#define SNOOP_FILE_WRITER_H

#include "mad/record.h"
#include "pcap/destination.h"
#include "pcap/file_set.h"

struct writer {
	bool is_open;
	const char *path;
	struct pcapng_writer *file; /* NULL while a set that goes on has nothing new */
	/* Interface 0 has no packets. It carries the drops, which belong to no link. */
	struct written_link *links;
	size_t link_count;
	uint64_t drops, drops_of_earlier_files;
	uint64_t empty_size; /* the most that a file has before its first packet */
	struct rotation rotation;
	struct file_set set;
	struct destination held; /* the set's last file, while there is no new one */
	bool has_failed;
};

/* See destination.h for @keeps_old. With it, even a new set begins only with its first packet. */
int writer_open(struct writer *writer, const char *path, bool keeps_old, struct rotation rotation);

/* These return -1 once a write has failed. */
int writer_add(struct writer *writer, const struct mad_record *record);
int writer_flush(struct writer *writer, uint64_t drops_so_far);
int writer_close(struct writer *writer, bool is_whole);

#endif
