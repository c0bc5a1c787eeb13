// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "collect/mad/named_link.h"
#include "print/diag.h"

static void filter_by(struct named_link *link, const struct device *device)
{
	link->filter.tests &= ~(MAD_FILTER_DEVICE | MAD_FILTER_PORT);
	if (device) {
		link->filter.tests |= MAD_FILTER_DEVICE | (link->scope->port ? MAD_FILTER_PORT : 0);
		link->filter.device_index = device->index;
		link->filter.port = link->scope->port;
	}
}

int named_link_resolve(struct named_link *link)
{
	const struct device *device = link->scope->word ? scope_resolve(link->scope) : NULL;

	if (!device)
		return link->scope->word ? -1 : 0;
	snprintf(link->name, sizeof(link->name), "%s", device->name);
	filter_by(link, device);
	return 0;
}

bool named_link_take_uevent(struct named_link *link, const struct uevent *uevent)
{
	if (!link->scope->word || uevent->type == UEVENT_MODULE || uevent->type == UEVENT_NETDEV)
		return false;
	/* A device that leaves the namespace says so while it is still listed. */
	link->is_leaving = uevent->type == UEVENT_DEVICE_REMOVED &&
			   (link->is_leaving || !strcmp(uevent->name, link->name));
	link->has_news = true;
	return true;
}

int named_link_follow(struct named_link *link, struct source *source)
{
	const struct scope *scope = link->scope;
	const struct device *device;
	int err;

	if (!link->has_news)
		return 0;
	link->has_news = false;
	kernel_drop_caches(scope->kernel);
	if (devices_load(scope->kernel))
		return -1;
	device = link->is_leaving ? NULL : scope_follow(scope, link->filter.device_index);
	if (device)
		snprintf(link->name, sizeof(link->name), "%s", device->name);
	if (device ? !link->is_gone && device->index == link->filter.device_index : link->is_gone)
		return 0;

	filter_by(link, device);
	err = source->set_filter(source, &link->filter);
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
	return !link->has_been_gone ||
	       scope_has_link(link->scope, record->device_name, record->origin.port) ||
	       (record->origin.device_index == link->filter.device_index &&
		scope_has_port(link->scope, record->origin.port));
}
