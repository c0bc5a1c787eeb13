// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "cmd/snoop/named_link.h"
#include "print/diag.h"

static void take_uevent(const struct uevent *uevent, void *context)
{
	struct named_link *link = context;

	link->has_news |= uevent->type != UEVENT_MODULE;
	/* A device that leaves the namespace says so while it is still listed. */
	if (uevent->type == UEVENT_DEVICE_REMOVED)
		link->is_leaving |= !strcmp(uevent->name, link->name);
	else if (uevent->type != UEVENT_MODULE)
		link->is_leaving = false;
}

void named_link_open(struct named_link *link, const struct query *query, struct source *source,
		     struct loop *loop)
{
	int err;

	if (!query->scope.word)
		return;
	link->scope = &query->scope;
	link->source = source;
	link->filter = query->filter;
	snprintf(link->name, sizeof(link->name), "%.*s", (int)query->scope.name_length,
		 query->scope.word);
	link->uevents.take = take_uevent;
	link->uevents.context = link;
	err = uevents_open(&link->uevents, loop, false);
	if (err)
		notice("Warning: cannot listen to uevents: %s. If %s is made again, its MADs will not show.",
		       strerror(-err), query->scope.word);
}

int named_link_follow(struct named_link *link)
{
	const struct scope *scope = link->scope;
	const struct device *device;
	int err;

	uevents_read(&link->uevents);
	if (!link->has_news)
		return 0;
	link->has_news = false;
	kernel_drop_caches(scope->kernel);
	if (devices_load(scope->kernel))
		return -1;
	device = link->is_leaving					      ? NULL :
		 devices_find_index(scope->kernel, link->filter.device_index) ?:
				    devices_find(scope->kernel, scope->word, scope->name_length);
	if (device)
		snprintf(link->name, sizeof(link->name), "%s", device->name);
	if (device ? !link->is_gone && device->index == link->filter.device_index : link->is_gone)
		return 0;

	if (device) {
		link->filter.tests |= MAD_FILTER_DEVICE | (scope->port ? MAD_FILTER_PORT : 0);
		link->filter.device_index = device->index;
	} else {
		link->filter.tests &= ~(MAD_FILTER_DEVICE | MAD_FILTER_PORT);
	}
	err = link->source->set_filter(link->source, &link->filter);
	if (err)
		return fail("Cannot follow %s: %s.", scope->word, strerror(-err));
	if (!device)
		notice("%s is gone; waiting for a device of that name.", scope->word);
	else
		notice("%s is back.%s", scope->word,
		       link->is_gone ? "" : " Its first MADs may have been missed.");
	link->is_gone = !device;
	link->has_been_gone = true;
	return 0;
}

bool named_link_keeps(const struct named_link *link, const struct mad_record *record)
{
	return !link->has_been_gone || record_is_on_link(record, link->scope) ||
	       (record->origin.device_index == link->filter.device_index &&
		scope_has_port(link->scope, record->origin.port));
}
