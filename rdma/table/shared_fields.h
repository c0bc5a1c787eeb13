/* SPDX-License-Identifier: GPL-2.0-only */
/* Fields that several kinds of object have, and that need more than a table row. */
#ifndef TABLE_SHARED_FIELDS_H
#define TABLE_SHARED_FIELDS_H

#include "kernel/objects.h"
#include "kernel/schema.h"
#include "table/field.h"

/* The owner: a process's name, or a kernel module's in brackets. Its number is 1 for a process. */
extern const struct field_type field_comm, field_pid;
bool field_get_comm(struct value *value);
bool comm_is_listed(const char *list, const char *comm, bool is_process);

/* The job of the owner's process. */
extern const struct field_type field_job;
#define NO_JOB_NAMED "job takes a Slurm job's number, a pod's UID or a container's ID."

/* For one that a filter on names could not test. @pid is 0 if the kernel gives none. */
void note_unnamed_owner(struct kernel *kernel, uint32_t pid);

/* A driver's own keys and values. */
extern const struct field_type field_driver;

/* The QPs of an SRQ, as ranges, and those of a counter, one by one. */
extern const struct field_type field_qp_ranges, field_qp_numbers;

/* clang-format off */
#define PID_FIELD(place) { "pid", ATTR(RES_PID), &field_pid, .filter = (place) }
#define COMM_FIELD(place) \
	{ "comm", ATTR(RES_KERN_NAME), &field_comm, .filter = (place), .get = field_get_comm }
#define JOB_FIELD(place) { "job", 0, &field_job, .filter = (place), .shown = SHOWN_NEVER }
#define DRIVER_FIELD { "driver", ATTR(DRIVER), &field_driver, .shown = SHOWN_WITH_DD }
/* clang-format on */

#endif
