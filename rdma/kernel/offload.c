// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/rtnetlink.h>
#include <linux/xfrm.h>
#include <stdlib.h>
#include <string.h>

#include "base/id_map.h"
#include "base/memory.h"
#include "kernel/offload.h"
#include "netlink/attrs.h"
#include "netlink/socket.h"

/* Older headers lack these. */
#define PACKET_OFFLOAD 4       /* XFRM_OFFLOAD_PACKET */
#define ATTR_MACSEC_OFFLOAD 15 /* IFLA_MACSEC_OFFLOAD */
#define OFFLOAD_TO_MAC 2       /* MACSEC_OFFLOAD_MAC */

#define MOST_STACKED_LINKS 8

struct search {
	uint32_t netdev_index;
	bool has_ipsec;
	struct id_map parents; /* by the index of each interface */
	uint32_t *macsecs;
	size_t macsec_count;
};

static int take_xfrm(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *attr = attr_find(message,
					      message->nlmsg_type == XFRM_MSG_NEWSA ?
						      sizeof(struct xfrm_usersa_info) :
						      sizeof(struct xfrm_userpolicy_info),
					      XFRMA_OFFLOAD_DEV);
	const struct xfrm_user_offload *offload = attr && attr_length(attr) >= sizeof(*offload) ?
							  attr_data(attr) :
							  NULL;
	struct search *search = context;

	search->has_ipsec |= offload && offload->flags & PACKET_OFFLOAD &&
			     (uint32_t)offload->ifindex == search->netdev_index;
	return 0;
}

static int take_link(const struct nlmsghdr *message, void *context)
{
	const struct ifinfomsg *link = mnl_nlmsg_get_payload(message);
	const struct nlattr *parent = attr_find(message, sizeof(*link), IFLA_LINK);
	const struct nlattr *info = attr_find(message, sizeof(*link), IFLA_LINKINFO);
	const struct nlattr *kind = attr_find_nested(info, IFLA_INFO_KIND);
	const struct nlattr *offload = attr_find_nested(attr_find_nested(info, IFLA_INFO_DATA),
							ATTR_MACSEC_OFFLOAD);
	struct search *search = context;

	if (!parent)
		return 0;
	id_map_set(&search->parents, link->ifi_index, (void *)(uintptr_t)attr_uint(parent));
	if (!strcmp(attr_string(kind), "macsec") && offload && attr_uint(offload) == OFFLOAD_TO_MAC)
		*append(search->macsecs, search->macsec_count) = link->ifi_index;
	return 0;
}

static int dump(int protocol, unsigned int type, size_t header, netlink_handler *handler,
		struct search *search)
{
	_Alignas(struct nlmsghdr) char buffer[64];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	int err;

	request->nlmsg_type = type;
	request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	mnl_nlmsg_put_extra_header(request, header);
	err = netlink_ask(protocol, request, handler, search);
	/* A kernel without IPsec has no such socket. */
	return err == -EPROTONOSUPPORT ? 0 : err;
}

/* It may lie on a VLAN of the interface. */
static bool has_macsec(const struct search *search)
{
	for (size_t i = 0; i < search->macsec_count; i++) {
		uintptr_t link = search->macsecs[i];

		for (int depth = 0; link && depth < MOST_STACKED_LINKS; depth++) {
			link = (uintptr_t)id_map_get(&search->parents, link);
			if (link == search->netdev_index)
				return true;
		}
	}
	return false;
}

int offload_find(uint32_t netdev_index, const char **protocol)
{
	struct search search = { .netdev_index = netdev_index };
	int err = dump(NETLINK_ROUTE, RTM_GETLINK, sizeof(struct ifinfomsg), take_link, &search);

	*protocol = has_macsec(&search) ? "MACsec" : NULL;
	id_map_free(&search.parents, NULL);
	free(search.macsecs);
	if (*protocol)
		return 0;
	err = err								    ?:
		      dump(NETLINK_XFRM, XFRM_MSG_GETPOLICY, 0, take_xfrm, &search) ?:
		      dump(NETLINK_XFRM, XFRM_MSG_GETSA, 0, take_xfrm, &search);
	*protocol = search.has_ipsec ? "IPsec" : NULL;
	return err;
}
