// SPDX-License-Identifier: GPL-2.0-only
/* floor INDEX qp|mr: the least that a listing can cost. Dumps a device once, and only counts. */
#include <err.h>
#include <libmnl/libmnl.h>
#include <stdio.h>
#include <stdlib.h>

#include "netlink/attrs.h"
#include "uapi/rdma/nldev.h"

static _Alignas(struct nlmsghdr) char buffer[32768];
static unsigned int table;
static size_t entries;

static int count(const struct nlmsghdr *reply, void *context __maybe_unused)
{
	attr_for_each(attr, mnl_nlmsg_get_payload(reply), mnl_nlmsg_get_payload_len(reply))
		if (attr_type(attr) == table)
			attr_for_each_nested(entry, attr)
				entries++;
	return MNL_CB_OK;
}

static void dump(struct mnl_socket *socket, unsigned int command, uint32_t index)
{
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	ssize_t result;

	request->nlmsg_type = NLDEV_MESSAGE_TYPE(command);
	request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, index);
	result = mnl_socket_sendto(socket, request, request->nlmsg_len);
	while (result > 0) {
		result = mnl_socket_recvfrom(socket, buffer, sizeof(buffer));
		result = result < 0 ? result : mnl_cb_run(buffer, result, 0, 0, count, NULL);
	}
	if (result)
		err(1, "dump");
}

int main(int argc, char **argv)
{
	struct mnl_socket *socket = mnl_socket_open(NETLINK_RDMA);
	bool is_qp;

	if (argc != 3 || (strcmp(argv[2], "qp") != 0 && strcmp(argv[2], "mr") != 0))
		errx(2, "usage: floor INDEX qp|mr");
	if (!socket)
		err(1, "socket");
	is_qp = argv[2][0] == 'q';
	table = is_qp ? RDMA_NLDEV_ATTR_RES_QP : RDMA_NLDEV_ATTR_RES_MR;

	/* Any program needs the device list; reading it also tells the kernel the buffer's size. */
	dump(socket, RDMA_NLDEV_CMD_GET, 0);
	dump(socket, is_qp ? RDMA_NLDEV_CMD_RES_QP_GET : RDMA_NLDEV_CMD_RES_MR_GET,
	     strtoul(argv[1], NULL, 10));
	printf("%zu\n", entries);
	return 0;
}
