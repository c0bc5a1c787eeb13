// SPDX-License-Identifier: GPL-2.0-only
#include "base/memory.h"
#include "kernel/nldev.h"
#include "kernel/schema.h"

struct nlmsghdr *nldev_request(struct kernel *kernel, unsigned int command)
{
	struct nlmsghdr *request = mnl_nlmsg_put_header(kernel->request);

	request->nlmsg_type = NLDEV_MESSAGE_TYPE(command);
	request->nlmsg_flags = NLM_F_REQUEST;
	return request;
}

int nldev_talk(struct nlmsghdr *request, netlink_handler *handler, void *context)
{
	struct kernel *kernel = container_of(request, struct kernel, request);
	int err = kernel->socket.socket ? 0 : netlink_open(&kernel->socket, NETLINK_RDMA);

	kernel->cannot_connect = err;
	return err ?: netlink_talk(&kernel->socket, request, handler, context);
}

int nldev_parse(struct attrs *attrs, const struct nlmsghdr *message)
{
	return attrs_parse(attrs, &nldev_schema, mnl_nlmsg_get_payload(message),
			   mnl_nlmsg_get_payload_len(message));
}

static int parse_reply(const struct nlmsghdr *message, void *reply)
{
	return nldev_parse(reply, message);
}

int nldev_get(struct nlmsghdr *request, struct attrs *reply)
{
	attrs_parse(reply, &nldev_schema, "", 0);
	return nldev_talk(request, parse_reply, reply);
}

int nldev_set(struct nlmsghdr *request)
{
	request->nlmsg_flags |= NLM_F_ACK;
	return nldev_talk(request, NULL, NULL);
}

int nldev_dump(struct nlmsghdr *request, netlink_handler *handler, void *context)
{
	request->nlmsg_flags |= NLM_F_DUMP;
	return nldev_talk(request, handler, context);
}

static int keep_reply(const struct nlmsghdr *message, void *context)
{
	struct kept_reply *reply = context;

	reply->message = copy_of(message, message->nlmsg_len);
	return nldev_parse(&reply->attrs, reply->message);
}

int nldev_get_kept(struct nlmsghdr *request, struct kept_reply *reply)
{
	reply->message = NULL;
	attrs_parse(&reply->attrs, &nldev_schema, "", 0);
	return nldev_talk(request, keep_reply, reply);
}
