// SPDX-License-Identifier: GPL-2.0-only
/*
 * Preloaded on a real kernel, this fails the netlink request whose number is
 * $FAIL_REQUEST with $FAIL_ERRNO, and makes the file "failed".
 */
#include <linux/netlink.h>
#include <stdlib.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_for_rdma(int fd)
{
	socklen_t size = sizeof(int);
	int protocol;

	return !getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &size) &&
	       protocol == NETLINK_RDMA;
}

ssize_t sendto(int fd, const void *data, size_t size, int flags, __CONST_SOCKADDR_ARG address,
	       socklen_t length)
{
	static long count;

	if (!is_for_rdma(fd) || ++count != strtol(getenv("FAIL_REQUEST") ?: "0", NULL, 10))
		return syscall(SYS_sendto, fd, data, size, flags, address.__sockaddr__, length);
	fclose(fopen("failed", "w"));
	errno = (int)strtol(getenv("FAIL_ERRNO") ?: "5", NULL, 10);
	return -1;
}
