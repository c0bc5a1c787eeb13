/* SPDX-License-Identifier: GPL-2.0-only */
/* Saving records as pcapng that Wireshark decodes. There is one writer at a time. */
#ifndef SNOOP_FILE_WRITER_H
#define SNOOP_FILE_WRITER_H

#include "mad/record.h"
#include "base/util.h"

int writer_open(const char *path);

/* These return -1 once a write has failed. */
int writer_add(const struct mad_record *record);
int writer_flush(uint64_t drops_so_far);
int writer_close(void);

#endif
