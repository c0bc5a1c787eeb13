/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Following the link of a live capture. The kernel filters by index, and a device
 * that is made again, as when its driver is reloaded, has a new one.
 */
#ifndef SNOOP_NAMED_LINK_H
#define SNOOP_NAMED_LINK_H

#include "cmd/snoop/source.h"
#include "kernel/uevents.h"

struct named_link {
	const struct scope *scope;
	struct source *source;
	struct mad_filter filter;
	struct uevents uevents;
	char name[DEVICE_NAME_SIZE]; /* that the device had last */
	bool has_news, is_leaving, is_gone, has_been_gone;
};

/* Does nothing if no link was named. The loop wakes for whatever bears on it. */
void named_link_open(struct named_link *link, const struct query *query, struct source *source,
		     struct loop *loop);
int named_link_follow(struct named_link *link);

/* While the link is gone, the kernel passes every device's MADs, so that its first are not missed. */
bool named_link_keeps(const struct named_link *link, const struct mad_record *record);

#endif
