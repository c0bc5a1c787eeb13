// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/devlink.h>
#include <linux/genetlink.h>

#include "kernel/devlink.h"
#include "netlink/attrs.h"

static const struct nlattr *find_in(const void *run, size_t length, unsigned int type)
{
	attr_for_each(attr, run, length)
		if (attr_type(attr) == type)
			return attr;
	return NULL;
}

static const struct nlattr *find(const struct nlmsghdr *message, unsigned int type)
{
	size_t length = mnl_nlmsg_get_payload_len(message);

	return length < GENL_HDRLEN ? NULL :
				      find_in(mnl_nlmsg_get_payload_offset(message, GENL_HDRLEN),
					      length - GENL_HDRLEN, type);
}

static const struct nlattr *find_nested(const struct nlattr *nest, unsigned int type)
{
	return nest ? find_in(attr_data(nest), attr_length(nest), type) : NULL;
}

static const char *string_of(const struct nlattr *attr)
{
	return attr && memchr(attr_data(attr), 0, attr_length(attr)) ? attr_data(attr) : "";
}

/* The family has one group. */
static int take_family(const struct nlmsghdr *message, void *group)
{
	const struct nlattr *id = find_nested(find_nested(find(message, CTRL_ATTR_MCAST_GROUPS), 1),
					      CTRL_ATTR_MCAST_GRP_ID);

	*(unsigned int *)group = id ? attr_uint(id) : 0;
	return id ? 0 : -EBADMSG;
}

int devlink_listen(struct netlink *socket)
{
	_Alignas(struct nlmsghdr) char buffer[64] = { 0 };
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(request, sizeof(*header));
	unsigned int group = 0;
	int err;

	request->nlmsg_type = GENL_ID_CTRL;
	request->nlmsg_flags = NLM_F_REQUEST;
	header->cmd = CTRL_CMD_GETFAMILY;
	mnl_attr_put_strz(request, CTRL_ATTR_FAMILY_NAME, DEVLINK_GENL_NAME);
	err = netlink_open(socket, NETLINK_GENERIC);
	err = err ?: netlink_talk(socket, request, take_family, &group);
	err = err ?: netlink_join(socket, group);
	err = err ?: netlink_listen(socket);
	if (err)
		netlink_close(socket);
	return err;
}

struct reader {
	void (*take_fatal)(const char *bus_name, void *context);
	void *context;
};

/* The same command tells of an error and of the recovery. */
static int take_news(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *reporter = find(message, DEVLINK_ATTR_HEALTH_REPORTER);
	const struct nlattr *state = find_nested(reporter, DEVLINK_ATTR_HEALTH_REPORTER_STATE);
	const struct nlattr *name = find_nested(reporter, DEVLINK_ATTR_HEALTH_REPORTER_NAME);
	const struct reader *reader = context;

	if (state && attr_uint(state) && !strcmp(string_of(name), "fw_fatal"))
		reader->take_fatal(string_of(find(message, DEVLINK_ATTR_DEV_NAME)),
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
