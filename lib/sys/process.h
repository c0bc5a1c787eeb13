/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc says about processes. */
#ifndef SYS_PROCESS_H
#define SYS_PROCESS_H

#include <sys/types.h>

#include "base/id_map.h"

void process_for_each(void (*visit)(uint32_t pid, void *context), void *context);

struct process_name {
	bool is_known; /* false if the process is gone or hidden, and then the text is "gone" */
	char text[64];
};

struct process_name process_name(uint32_t pid);

/* The same, read once for each process and kept in @names. NULL if it is not known. */
const char *process_name_cached(struct id_map *names, uint32_t pid);

/* Whether it exists, though /proc does not tell of it. */
bool process_is_hidden(uint32_t pid);

/* The process that a thread is part of; @thread itself if that cannot be told. */
uint32_t process_of_thread(uint32_t thread);

/* One that has gone is judged by its @comm. */
bool process_is_kernel_thread(uint32_t pid, const char *comm);

/* Its most specific cgroup, or NULL. Valid until the next call. */
const char *process_cgroup(uint32_t pid);

/* Whether it has a character device open or mapped whose path holds @name, and that passes @test. */
bool process_holds_device(uint32_t pid, const char *name,
			  bool (*test)(dev_t number, const void *context), const void *context);

/* False inside a PID namespace. */
bool sees_every_process(void);

enum mapping_fault {
	MAPPING_UNKNOWN, /* the process is gone or hidden */
	MAPPING_IS_FINE,
	MAPPING_ABSENT,
	MAPPING_NO_ACCESS,
	MAPPING_READ_ONLY,
};

/* Moves @address to the first byte of the range that cannot be read or, with @writes, written. */
enum mapping_fault process_check_range(uint32_t pid, uint64_t *address, uint64_t length,
				       bool writes);

#endif
