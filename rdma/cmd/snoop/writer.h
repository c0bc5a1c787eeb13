/* SPDX-License-Identifier: GPL-2.0-only */
/* Saving records as pcapng that Wireshark decodes. */
#ifndef SNOOP_WRITER_H
#define SNOOP_WRITER_H

#include "mad/record.h"
#include "pcap/destination.h"
#include "pcap/file_set.h"
#include "pcap/pcapng.h"

struct writer {
	bool is_open;
	const char *path;
	struct pcapng_writer *file; /* NULL while a set that goes on has nothing new */
	/* Interface 0 has no packets. It carries the drops, which belong to no link. */
	struct written_link *links;
	size_t link_count;
	uint64_t drops, drops_of_earlier_files;
	/* This file's time, as far as it has been written. All 0 unless the capture is live. */
	struct time_span recorded;
	uint64_t boot_ns;    /* by the clock that this goes by */
	uint64_t due_ns;     /* by the monotonic clock: when to write that again */
	uint64_t room;	     /* that this file can take before an older one must go */
	uint64_t empty_size; /* the most that a file has before its first packet */
	struct rotation rotation;
	struct file_set set;
	struct destination held; /* the set's last file, while there is no new one */
	bool has_failed;
};

/* A recorder that is killed has said this recently that it was running. */
#define HEARTBEAT_NS (10 * NS_PER_SECOND)

/* Unless @is_live, an old file stays until the new one is whole, and a set begins with its first packet. */
int writer_open(struct writer *writer, const char *path, bool is_live, struct rotation rotation);

/* These return -1 once a write has failed. */
int writer_add(struct writer *writer, const struct mad_record *record);
int writer_flush(struct writer *writer, uint64_t drops_so_far);
int writer_close(struct writer *writer, bool is_whole);

#endif
