/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Following the link of a live capture. The kernel filters by index, and a device
 * that is made again, as when its driver is reloaded, has a new one.
 */
#ifndef COLLECT_MAD_NAMED_LINK_H
#define COLLECT_MAD_NAMED_LINK_H

#include "collect/mad/source.h"
#include "kernel/uevents.h"
#include "scope/scope.h"

/* These do nothing if the scope names no link. */
struct named_link {
	const struct scope *scope;
	struct mad_filter filter;    /* the kernel's, with the link */
	char name[DEVICE_NAME_SIZE]; /* that the device had last */
	bool has_news, is_leaving, is_gone, has_been_gone;
};

int named_link_resolve(struct named_link *link);
/* Returns whether it is time for named_link_follow(). */
bool named_link_take_uevent(struct named_link *link, const struct uevent *uevent);
int named_link_follow(struct named_link *link, struct source *source);
/* While the link is gone, the kernel passes every device's MADs, so that its first are not missed. */
bool named_link_keeps(const struct named_link *link, const struct mad_record *record);

#endif
