// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "netlink/attrs.h"
#include "netlink/generic.h"

static int take_family(const struct nlmsghdr *message, void *family)
{
	const struct nlattr *id = attr_find(message, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);
	const struct nlattr *groups = attr_find(message, GENL_HDRLEN, CTRL_ATTR_MCAST_GROUPS);
	const struct nlattr *group = attr_find_nested(attr_find_nested(groups, 1),
						      CTRL_ATTR_MCAST_GRP_ID);

	if (!id)
		return -EBADMSG;
	*(struct generic_family *)family = (struct generic_family){ attr_uint(id),
								    group ? attr_uint(group) : 0 };
	return 0;
}

struct nlmsghdr *generic_request(char buffer[GENERIC_REQUEST_SIZE], uint16_t family,
				 uint8_t command)
{
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(request, sizeof(*header));

	request->nlmsg_type = family;
	request->nlmsg_flags = NLM_F_REQUEST;
	header->cmd = command;
	return request;
}

int generic_family_find(struct generic_family *family, const char *name)
{
	_Alignas(struct nlmsghdr) char buffer[GENERIC_REQUEST_SIZE] = { 0 };
	struct nlmsghdr *request = generic_request(buffer, GENL_ID_CTRL, CTRL_CMD_GETFAMILY);

	mnl_attr_put_strz(request, CTRL_ATTR_FAMILY_NAME, name);
	return netlink_ask(NETLINK_GENERIC, request, take_family, family);
}
