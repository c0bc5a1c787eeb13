// SPDX-License-Identifier: GPL-2.0-only
/*
 * ask REQUEST...: send NLDEV requests that rdma never would, on one socket, and
 * print each one's errno. A REQUEST is COMMAND[,TYPE=U8]..., all numbers.
 */
#include <err.h>
#include <errno.h>
#include <libmnl/libmnl.h>
#include <stdio.h>
#include <stdlib.h>

#include "uapi/rdma/nldev.h"

static int ask(struct mnl_socket *socket, char *words)
{
	_Alignas(struct nlmsghdr) char buffer[8192];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	int outcome;

	request->nlmsg_type = NLDEV_MESSAGE_TYPE(strtol(words, &words, 10));
	request->nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK;
	while (*words == ',') {
		long type = strtol(words + 1, &words, 10);

		mnl_attr_put_u8(request, type, strtol(words + 1, &words, 10));
	}
	if (mnl_socket_sendto(socket, request, request->nlmsg_len) < 0)
		err(1, "send");
	do
		outcome = mnl_cb_run(buffer, mnl_socket_recvfrom(socket, buffer, sizeof(buffer)), 0,
				     0, NULL, NULL);
	while (outcome == MNL_CB_OK);
	return outcome == MNL_CB_ERROR ? errno : 0;
}

int main(int argc, char **argv)
{
	struct mnl_socket *socket = mnl_socket_open(NETLINK_RDMA);

	if (!socket || mnl_socket_bind(socket, 0, MNL_SOCKET_AUTOPID))
		err(1, "socket");
	for (int i = 1; i < argc; i++)
		printf("%d%c", ask(socket, argv[i]), i + 1 < argc ? ' ' : '\n');
	return 0;
}
