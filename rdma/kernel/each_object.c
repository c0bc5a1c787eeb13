// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"

bool qp_list_entry(const struct nlattr *entry, struct range *qps)
{
	struct attrs attrs;

	if (attrs_parse_nest(&attrs, &nldev_schema, entry))
		return false;
	if (attrs_get(&attrs, ATTR(RES_LQPN))) {
		qps->first = qps->last = attrs_uint(&attrs, ATTR(RES_LQPN));
		return true;
	}
	qps->first = attrs_uint(&attrs, ATTR(MIN_RANGE));
	qps->last = attrs_uint(&attrs, ATTR(MAX_RANGE));
	return attrs_get(&attrs, ATTR(MIN_RANGE)) && attrs_get(&attrs, ATTR(MAX_RANGE));
}

/* A counter that was freed in mid-dump has no last entry, and so is left out. */
static bool counter_qps_take(struct counter_qps *qps, const struct attrs *entry)
{
	const struct nlattr *table = attrs_get(entry, ATTR(RES_QP));
	uint32_t counter = attrs_uint(entry, ATTR(STAT_COUNTER_ID));
	struct range qp;

	if (!qps->is_unfinished || qps->counter != counter)
		qps->count = 0;
	qps->counter = counter;
	qps->is_unfinished = counter_entry_is_part(entry);
	if (table) {
		qps->numbers = resize_array(qps->numbers,
					    qps->count + attr_length(table) / NLA_HDRLEN + 1,
					    sizeof(*qps->numbers));
		attr_for_each_nested(item, table)
			if (qp_list_entry(item, &qp))
				qps->numbers[qps->count++] = qp.first;
	}
	return !qps->is_unfinished;
}

int objects_each(const struct entries *entries, const struct object_kind *kind,
		 object_visitor *visit, void *context)
{
	struct counter_qps qps = { 0 };
	struct attrs attrs;
	int err = 0;

	attr_for_each(entry, entries->run, entries->length) {
		if (attrs_parse_nest(&attrs, &nldev_schema, entry) ||
		    (attrs_get(&attrs, kind->inner_nest) &&
		     attrs_merge_nest(&attrs, attrs_get(&attrs, kind->inner_nest))))
			err = -EBADMSG;
		else if (!kind->comes_in_parts || counter_qps_take(&qps, &attrs))
			visit(&attrs, &qps, context);
	}
	free(qps.numbers);
	return err;
}

int dump_each(const struct dump *dump, object_visitor *visit, void *context)
{
	struct entries entries;
	int err = dump_whole(dump, &entries);
	int parse_err = objects_each(&entries, dump->kind, visit, context);

	entries_free(&entries);
	return err ?: parse_err;
}
