/* SPDX-License-Identifier: GPL-2.0-only */
/* The file that a capture is written to. */
#ifndef PCAP_DESTINATION_H
#define PCAP_DESTINATION_H

#include "sys/draft.h"

struct destination {
	const char *path;
	int fd; /* what to write to; -1 for standard output */
	int locked_fd;
	bool is_draft;
	bool has_name; /* it is a regular file that was in a folder when it was opened */
	struct draft draft;
};

/*
 * The file is for its owner only, and has one writer at a time; "-" is standard
 * output. With @keeps_old, what the file held stays until destination_close().
 */
int destination_open(struct destination *destination, const char *path, bool keeps_old);

/* Only keeps other writers from a file that exists, until destination_close(). */
int destination_hold(struct destination *destination, const char *path);

/* Fails if the file has been removed, after which nobody could read what is written. */
int destination_check(const struct destination *destination);

/* Unless @is_whole, an old file that was kept is not replaced. */
int destination_close(struct destination *destination, bool is_whole);

#endif
