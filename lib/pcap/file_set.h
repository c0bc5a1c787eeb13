/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files that one capture rotates through, named as dumpcap names them:
 * night.pcapng stands for night_00001_20260131235959.pcapng and those after it.
 */
#ifndef PCAP_FILE_SET_H
#define PCAP_FILE_SET_H

#include "base/util.h"

/* All zero, it is empty. */
struct file_set {
	char **paths; /* the oldest first */
	size_t count;
	uint64_t *weights; /* the room that each takes, as far as that has been looked up */
	size_t weighed;
};

/* Room for a file's header and its largest packet. */
#define ROTATION_LEAST_BYTES 4000
#define ROTATION_MOST_FILES 100000

struct rotation {
	uint64_t bytes; /* that a file may have; 0 for one file without a limit */
	uint64_t files; /* 0 to keep all */
};

bool is_named_as_in_set(const char *path);

/* Adds the files that @path stands for. Returns 0 or a negative errno. */
int file_set_find(struct file_set *set, const char *path);

/* The same with those that have been compressed since. */
int file_set_find_all(struct file_set *set, const char *path);

/* Whether the numbers in their names show that files between two are missing. */
bool file_set_skips(const char *path, const char *next_path);

void file_set_add(struct file_set *set, const char *path);
void file_set_sort(struct file_set *set);
void file_set_free(struct file_set *set);

/* Adds the name of the next file, which begins at @time_ns, and returns it. */
const char *file_set_extend(struct file_set *set, const char *path, uint64_t time_ns);

/*
 * Deletes the oldest files until the last, which is being written, can have @bytes within the
 * set's bound. Sets @room to what it can have then.
 */
int file_set_trim(struct file_set *set, struct rotation rotation, uint64_t bytes, uint64_t *room);

#endif
