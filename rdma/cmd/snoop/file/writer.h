/* SPDX-License-Identifier: GPL-2.0-only */
/* Saving records as pcapng that Wireshark decodes. */
#ifndef SNOOP_FILE_WRITER_H
#define SNOOP_FILE_WRITER_H

#include "base/util.h"
#include "mad/record.h"

struct writer {
	struct pcapng_writer *file; /* NULL until it is open */
	/* Interface 0 has no packets. It carries the drops, which belong to no link. */
	struct written_link *links;
	size_t link_count;
	uint64_t drops;
};

int writer_open(struct writer *writer, const char *path, bool keeps_old);

/* These return -1 once a write has failed. */
int writer_add(struct writer *writer, const struct mad_record *record);
int writer_flush(struct writer *writer, uint64_t drops_so_far);
int writer_close(struct writer *writer, bool is_whole);

#endif
