// SPDX-License-Identifier: GPL-2.0-only
/*
 * No driver in the lab can encrypt. Preloaded on a real kernel, this makes every MACsec
 * interface look offloaded, and an IPsec policy's or state's mark look like its offload:
 * the mask's low byte is the flags, and the value's other bytes are the interface.
 */
#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>
#include <linux/xfrm.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct nlattr *find_nested(struct nlattr *nest, unsigned int type)
{
	struct nlattr *attr;

	if (!nest)
		return NULL;
	mnl_attr_for_each_nested(attr, nest)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}

static void forge_link(struct nlmsghdr *message)
{
	struct nlattr *attr, *offload;

	mnl_attr_for_each(attr, message, sizeof(struct ifinfomsg)) {
		if (mnl_attr_get_type(attr) != IFLA_LINKINFO)
			continue;
		offload = find_nested(find_nested(attr, IFLA_INFO_DATA), IFLA_MACSEC_OFFLOAD);
		if (offload)
			*(uint8_t *)mnl_attr_get_payload(offload) = MACSEC_OFFLOAD_MAC;
	}
}

static void forge_xfrm(struct nlmsghdr *message, size_t header)
{
	struct nlattr *attr;

	mnl_attr_for_each(attr, message, header) {
		if (attr->nla_type != XFRMA_MARK)
			continue;
		attr->nla_type = XFRMA_OFFLOAD_DEV;
		*(uint32_t *)mnl_attr_get_payload(attr) >>= 8;
	}
}

ssize_t recvmsg(int fd, struct msghdr *header, int flags)
{
	ssize_t length = syscall(SYS_recvmsg, fd, header, flags);
	int protocol = -1, left = (int)length;
	socklen_t size = sizeof(protocol);

	if (length <= 0 || getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &size))
		return length;
	for (struct nlmsghdr *message = header->msg_iov->iov_base; mnl_nlmsg_ok(message, left);
	     message = mnl_nlmsg_next(message, &left)) {
		if (protocol == NETLINK_ROUTE && message->nlmsg_type == RTM_NEWLINK)
			forge_link(message);
		else if (protocol == NETLINK_XFRM && message->nlmsg_type == XFRM_MSG_NEWPOLICY)
			forge_xfrm(message, sizeof(struct xfrm_userpolicy_info));
		else if (protocol == NETLINK_XFRM && message->nlmsg_type == XFRM_MSG_NEWSA)
			forge_xfrm(message, sizeof(struct xfrm_usersa_info));
	}
	return length;
}
