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

/* A value that is true has its flag. */
static int take_parameter(const struct nlmsghdr *message, void *is_off)
{
	const struct nlattr *parameter = attr_find(message, GENL_HDRLEN, DEVLINK_ATTR_PARAM);
	const struct nlattr *values = attr_find_nested(parameter, DEVLINK_ATTR_PARAM_VALUES_LIST);
	const struct nlattr *value = attr_find_nested(values, DEVLINK_ATTR_PARAM_VALUE);

	*(bool *)is_off = value && !attr_find_nested(value, DEVLINK_ATTR_PARAM_VALUE_DATA);
	return 0;
}

bool devlink_is_switched_off(const char *address, const char *parameter)
{
	_Alignas(struct nlmsghdr) char buffer[GENERIC_REQUEST_SIZE] = { 0 };
	struct generic_family family;
	struct nlmsghdr *request;
	bool is_off = false;

	if (generic_family_find(&family, DEVLINK_GENL_NAME))
		return false;
	request = generic_request(buffer, family.id, DEVLINK_CMD_PARAM_GET);
	mnl_attr_put_strz(request, DEVLINK_ATTR_BUS_NAME, "pci");
	mnl_attr_put_strz(request, DEVLINK_ATTR_DEV_NAME, address);
	mnl_attr_put_strz(request, DEVLINK_ATTR_PARAM_NAME, parameter);
	netlink_ask(NETLINK_GENERIC, request, take_parameter, &is_off);
	return is_off;
}
