// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "out/diag.h"
#include "kernel/nldev.h"

static struct netlink shared;

int nldev_open(struct netlink *netlink)
{
	int err = netlink_open(netlink, NETLINK_RDMA);

	if (err == -EPROTONOSUPPORT)
		return fail("Failed to open NETLINK_RDMA socket: this kernel has no RDMA support "
			    "loaded. Run 'modprobe ib_core', or load the adapter's driver.");
	if (err)
		return fail("Failed to open NETLINK_RDMA socket: %s.", strerror(-err));
	return 0;
}

int nldev_connect(void)
{
	return shared.socket ? 0 : nldev_open(&shared);
}

struct nlmsghdr *nldev_request(unsigned int command)
{
	/* The longest request picks counters out of a reply, so it is shorter than one. */
	static _Alignas(struct nlmsghdr) char buffer[NETLINK_READ_SIZE];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);

	request->nlmsg_type = NLDEV_MESSAGE_TYPE(command);
	request->nlmsg_flags = NLM_F_REQUEST;
	return request;
}

int nldev_talk(struct nlmsghdr *request, netlink_handler *handler, void *context)
{
	return netlink_talk(&shared, request, handler, context);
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

const char *nldev_reason(void)
{
	return shared.reason;
}

int nldev_fail(int err, const struct name *cures, const char *action, ...)
{
	static const struct name common_cures[] = {
		{ EPERM, "This takes CAP_NET_ADMIN; run it as root." },
		{ EBADMSG, "The kernel's reply is malformed." },
		{ 0 },
	};
	const char *cure = cures ? name_of(cures, -err) : NULL;
	const char *reason = nldev_reason();
	char text[256];
	va_list values;

	va_start(values, action);
	vsnprintf(text, sizeof(text), action, values);
	va_end(values);

	cure = cure ?: name_of(common_cures, -err);
	/* Scripts look for iproute2's "error: STRERROR". */
	return fail("error: %s: cannot %s.%s%s%s%s%s", strerror(-err), text,
		    *reason ? " The kernel says: " : "", reason, *reason ? "." : "",
		    cure ? " " : "", cure ?: "");
}
