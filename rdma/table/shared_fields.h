/* SPDX-License-Identifier: GPL-2.0-only */
/* Fields that several kinds of object have, and that need more than a table row. */
#ifndef TABLE_SHARED_FIELDS_H
#define TABLE_SHARED_FIELDS_H

#include "table/field.h"
#include "kernel/schema.h"

#define QP_TYPE_DRIVER 0xff

extern const struct name qp_types[];

/* The owner: a process's name, or a kernel module's in brackets. */
extern const struct field_type field_comm;
bool field_get_comm(struct value *value);

/* A driver's own keys and values. */
extern const struct field_type field_driver;

/* The QPs of an SRQ, as ranges, and those of a counter, one by one. */
extern const struct field_type field_qp_ranges, field_qp_numbers;

/* clang-format off */
#define PID_FIELD(place) { "pid", ATTR(RES_PID), &field_u32, .filter = (place) }
#define COMM_FIELD(place) \
	{ "comm", ATTR(RES_KERN_NAME), &field_comm, .filter = (place), .get = field_get_comm, \
	  .decided_by = ATTR(RES_PID) }
#define DRIVER_FIELD { "driver", ATTR(DRIVER), &field_driver, .shown = SHOWN_WITH_DD }
/* clang-format on */

#endif
