/* SPDX-License-Identifier: GPL-2.0-only */
/* Words that commas join. Empty items are passed over. */
#ifndef BASE_COMMA_LIST_H
#define BASE_COMMA_LIST_H

#include <string.h>

#include "base/util.h"

struct list_item {
	const char *text; /* not terminated */
	size_t length;
};

static inline bool list_advance(struct list_item *item)
{
	item->text += item->length;
	item->text += strspn(item->text, ",");
	item->length = strcspn(item->text, ",");
	return item->length;
}

#define for_each_item(item, list) for (struct list_item item = { list, 0 }; list_advance(&(item));)

static inline bool list_is_empty(const char *list)
{
	return !list[strspn(list, ",")];
}

#endif
