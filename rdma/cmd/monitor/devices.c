// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <limits.h>
#include <stdio.h>

#include "sys/kernel_version.h"
#include "sys/loop.h"
#include "cmd/monitor/devices.h"
#include "cmd/monitor/known_devices.h"

static struct {
	struct netlink notifications; /* not open if the kernel sends none */
	bool announces_renames;
	unsigned int drops_reported;
	struct state known;
	void (*report)(const struct event *event);
	/* A device that was added, and had gone before it could be asked about. */
	char unseen[DEVICE_NAME_SIZE];
} self;

static int subscribe(void)
{
	int err;

	if (nldev_open(&self.notifications))
		return -1;
	err = netlink_join(&self.notifications, RDMA_NL_GROUP_NOTIFY) ?:
		      netlink_listen(&self.notifications);
	loop_watch(netlink_fd(&self.notifications));
	self.announces_renames = kernel_is_at_least(6, 13);
	return err ? nldev_fail(err, NULL, "subscribe to notifications") : 0;
}

int device_events_open(void (*report)(const struct event *event))
{
	struct attrs reply;
	int err;

	self.report = report;
	err = nldev_get(nldev_request(RDMA_NLDEV_CMD_SYS_GET), &reply);
	if (err)
		return nldev_fail(err, NULL, "read the system settings");
	if (attrs_uint(&reply, RDMA_NLDEV_SYS_ATTR_MONITOR_MODE) && subscribe())
		return -1;
	return state_load(&self.known);
}

void device_events_close(void)
{
	if (self.notifications.socket)
		loop_unwatch(netlink_fd(&self.notifications));
	netlink_close(&self.notifications);
	state_free(&self.known);
	memset(&self, 0, sizeof(self));
}

bool device_events_are_announced(void)
{
	return self.announces_renames;
}

static void report_and_apply(const struct event *event)
{
	self.report(event);
	state_apply(&self.known, event);
}

static bool is_rename(const struct event *event)
{
	return event->type == RDMA_RENAME_EVENT || event->type == RDMA_NETDEV_RENAME_EVENT;
}

static void rename_if_new(const struct event *fact, const char *name)
{
	struct event event;

	if (fact && *name && state_renaming(fact, name, &event))
		report_and_apply(&event);
}

static int handle_notification(const struct nlmsghdr *message, void *context __maybe_unused)
{
	struct attrs attrs;
	struct event event;

	if (nldev_parse(&attrs, message) || !attrs_get(&attrs, ATTR(EVENT_TYPE)))
		return 0;
	event = event_from_attrs(attrs_uint(&attrs, ATTR(EVENT_TYPE)), &attrs);

	if (self.announces_renames) {
		report_and_apply(&event);
	} else if (is_rename(&event)) {
		/* A backport. This one may have been found out already. */
		self.announces_renames = true;
		if (!state_knows_name(&self.known, &event))
			report_and_apply(&event);
	} else {
		/* Its rename may still be waiting on another socket. */
		if (event.type == RDMA_UNREGISTER_EVENT || event.type == RDMA_NETDEV_DETACH_EVENT)
			rename_if_new(state_find_device(&self.known, event.device_index),
				      event.device_name);
		report_and_apply(&event);
	}
	return 0;
}

/* The kernel reports an overflow ahead of the events that it had queued before it. */
int device_events_read(void)
{
	bool overflowed = false;
	unsigned int lost;
	int err;

	if (!self.notifications.socket)
		return 0;
	do {
		err = netlink_receive(&self.notifications, handle_notification, NULL);
		overflowed |= err == -ENOBUFS;
	} while (!err || err == -ENOBUFS);

	if (err != -EAGAIN)
		return nldev_fail(err, NULL, "read notifications");
	if (!overflowed)
		return 0;
	lost = netlink_drops(&self.notifications) - self.drops_reported;
	self.drops_reported += lost;
	return (int)MIN(MAX(lost, 1), INT_MAX);
}

static void report_brief_life(const char *name)
{
	struct event event = { .type = RDMA_REGISTER_EVENT };

	snprintf(event.device_name, sizeof(event.device_name), "%s", name);
	self.report(&event);
	event.type = RDMA_UNREGISTER_EVENT;
	self.report(&event);
}

/* A uevent has only the name, so the rest must be asked for while the device lasts. */
static int follow_unannounced(const struct hint *hint)
{
	if (hint->type == HINT_DEVICE_RENAMED) {
		if (!strcmp(self.unseen, hint->old_name))
			snprintf(self.unseen, sizeof(self.unseen), "%s", hint->name);
	} else if (hint->type == HINT_DEVICE_REMOVED && !strcmp(self.unseen, hint->name)) {
		report_brief_life(hint->name);
		self.unseen[0] = '\0';
	} else if (device_events_look(true)) {
		return -1;
	} else if (hint->type == HINT_DEVICE_ADDED) {
		snprintf(self.unseen, sizeof(self.unseen), "%s", hint->name);
	}
	if (state_find_name(&self.known, self.unseen))
		self.unseen[0] = '\0';
	return 0;
}

int device_events_take_hint(const struct hint *hint)
{
	if (self.announces_renames || hint->type == HINT_MODULE || hint->type == HINT_OVERFLOW)
		return 0;
	if (hint->type == HINT_NETDEV) {
		rename_if_new(state_find_netdev(&self.known, hint->netdev_index), hint->name);
		return 0;
	}
	if (hint->type == HINT_DEVICE_RENAMED && !state_find_name(&self.known, hint->name))
		rename_if_new(state_find_name(&self.known, hint->old_name), hint->name);
	return self.notifications.socket ? 0 : follow_unannounced(hint);
}

static void report_if_rename(const struct event *event)
{
	if (is_rename(event))
		report_and_apply(event);
}

int device_events_look(bool everything)
{
	struct state now;

	everything |= !self.notifications.socket;
	if (!everything && self.announces_renames)
		return 0;
	if (state_load(&now))
		return -1;
	state_compare(&self.known, &now, everything ? self.report : report_if_rename);
	state_free(everything ? &self.known : &now);
	if (everything)
		self.known = now;
	return 0;
}
