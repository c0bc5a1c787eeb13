/* SPDX-License-Identifier: GPL-2.0-only */
/* Visiting the objects of a dump. */
#ifndef KERNEL_EACH_OBJECT_H
#define KERNEL_EACH_OBJECT_H

#include "base/number.h"
#include "kernel/dump.h"

/* Reads an entry of an SRQ's or a counter's QP table: one number, or a range. */
bool qp_list_entry(const struct nlattr *entry, struct range *qps);

/*
 * A patched kernel sends a counter that has many QPs as several entries. Each
 * has some of the QPs, and only the last has the values.
 */
struct counter_qps {
	uint32_t *numbers;
	size_t count;
	uint32_t counter;
	bool is_unfinished;
};

/* @qps is empty unless the object is a QP counter. */
typedef void object_visitor(const struct attrs *object, const struct counter_qps *qps,
			    void *context);

/* A malformed entry is an error, and costs only itself. */
int objects_each(const struct entries *entries, const struct object_kind *kind,
		 object_visitor *visit, void *context);
int dump_each(const struct dump *dump, object_visitor *visit, void *context);

#endif
