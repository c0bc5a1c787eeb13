// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/devlink.h>

#include "kernel/devlink.h"
#include "netlink/attrs.h"
#include "netlink/generic.h"

int devlink_listen(struct netlink *socket)
{
	struct generic_family family;

	return generic_family_find(&family, DEVLINK_GENL_NAME) ?:
		       netlink_subscribe(socket, NETLINK_GENERIC, family.group);
}

struct reader {
	void (*take_fatal)(const char *bus_name, void *context);
	void *context;
};

/* The same command tells of an error and of the recovery. */
static int take_news(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *reporter = attr_find(message, GENL_HDRLEN,
						  DEVLINK_ATTR_HEALTH_REPORTER);
	const struct nlattr *state = attr_find_nested(reporter, DEVLINK_ATTR_HEALTH_REPORTER_STATE);
	const struct nlattr *name = attr_find_nested(reporter, DEVLINK_ATTR_HEALTH_REPORTER_NAME);
	const struct reader *reader = context;

	if (state && attr_uint(state) && !strcmp(attr_string(name), "fw_fatal"))
		reader->take_fatal(
			attr_string(attr_find(message, GENL_HDRLEN, DEVLINK_ATTR_DEV_NAME)),
			reader->context);
	return 0;
}

int devlink_read(struct netlink *socket, void (*take_fatal)(const char *bus_name, void *context),
		 void *context)
{
	struct reader reader = { take_fatal, context };
	int err;

	do
		err = netlink_receive(socket, take_news, &reader);
	while (!err);
	return err == -EAGAIN ? 0 : err;
}
