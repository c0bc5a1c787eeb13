// SPDX-License-Identifier: GPL-2.0-only
/*
 * Preloaded into our rdma or iproute2's, this answers NETLINK_RDMA from rules,
 * for replies that no software device can make. Requests go to $SHIM_LOG, and
 * the replies' bytes to $SHIM_TAPE. With $SHIM_ABSENT set, it is a kernel
 * without RDMA.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel/schema.h"
#include "rules.h"

#define MAX_FD 1024
#define EXPORTED __attribute__((visibility("default")))

/* Each pretend socket is one end of a pair; 0 marks a real descriptor. */
static int kernel_end[MAX_FD];

static bool is_pretend(int fd)
{
	return fd >= 0 && fd < MAX_FD && kernel_end[fd];
}

static void deliver(int fd, struct nlmsghdr *message, const struct nlmsghdr *request)
{
	const char *path = getenv("SHIM_TAPE");
	FILE *tape = path ? fopen(path, "a") : NULL;

	if (tape) {
		fwrite(message, 1, message->nlmsg_len, tape);
		fclose(tape);
	}
	message->nlmsg_seq = request->nlmsg_seq;
	if (request->nlmsg_flags & NLM_F_DUMP)
		message->nlmsg_flags |= NLM_F_MULTI;
	if (write(kernel_end[fd], message, message->nlmsg_len) < 0)
		abort();
}

static void deliver_outcome(int fd, const struct nlmsghdr *request, const struct rule *rule)
{
	_Alignas(struct nlmsghdr) char buffer[1024];
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	bool is_dump = request->nlmsg_flags & NLM_F_DUMP;
	int *code = mnl_nlmsg_put_extra_header(message,
					       is_dump ? sizeof(int) : sizeof(struct nlmsgerr));

	*code = rule->error;
	message->nlmsg_type = is_dump ? NLMSG_DONE : NLMSG_ERROR;
	message->nlmsg_flags = is_dump ? 0 : NLM_F_CAPPED;
	if (rule->reason) {
		message->nlmsg_flags |= NLM_F_ACK_TLVS;
		mnl_attr_put_strz(message, NLMSGERR_ATTR_MSG, rule->reason);
	}
	deliver(fd, message, request);
}

static const struct rule *deliver_replies(int fd, const struct nlmsghdr *request)
{
	static const struct rule unknown = { .error = -EINVAL };
	const struct rule *rule = rules_match(request) ?: &unknown;

	for (int i = 0; i < rule->reply_count; i++)
		deliver(fd, rule->replies[i], request);
	return rule;
}

static void answer(int fd, const struct nlmsghdr *request)
{
	const struct rule *rule = deliver_replies(fd, request);
	const char *path = getenv("SHIM_LOG");
	FILE *log = path ? fopen(path, "a") : NULL;

	if (log) {
		rules_describe(log, request);
		fclose(log);
	}
	if (rule->error || request->nlmsg_flags & (NLM_F_DUMP | NLM_F_ACK))
		deliver_outcome(fd, request, rule);
}

static void subscribe(int fd)
{
	deliver_replies(fd, &(struct nlmsghdr){
				    .nlmsg_len = sizeof(struct nlmsghdr),
				    .nlmsg_type = NLDEV_MESSAGE_TYPE(RDMA_NLDEV_CMD_MONITOR),
			    });
	shutdown(kernel_end[fd], SHUT_WR);
}

EXPORTED int socket(int domain, int type, int protocol)
{
	int pair[2];

	if (domain != AF_NETLINK || protocol != NETLINK_RDMA)
		return (int)syscall(SYS_socket, domain, type, protocol);
	if (getenv("SHIM_ABSENT")) {
		errno = EPROTONOSUPPORT;
		return -1;
	}
	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, pair) || pair[0] >= MAX_FD)
		abort();
	kernel_end[pair[0]] = pair[1];
	return pair[0];
}

EXPORTED int bind(int fd, __CONST_SOCKADDR_ARG address, socklen_t length)
{
	if (!is_pretend(fd))
		return (int)syscall(SYS_bind, fd, address.__sockaddr__, length);
	if (((const struct sockaddr_nl *)address.__sockaddr__)->nl_groups)
		subscribe(fd);
	return 0;
}

EXPORTED int setsockopt(int fd, int level, int name, const void *value, socklen_t length)
{
	if (!is_pretend(fd))
		return (int)syscall(SYS_setsockopt, fd, level, name, value, length);
	if (level == SOL_NETLINK && name == NETLINK_ADD_MEMBERSHIP)
		subscribe(fd);
	return 0;
}

static void set_kernel_address(void *address, socklen_t *length)
{
	*(struct sockaddr_nl *)address = (struct sockaddr_nl){ .nl_family = AF_NETLINK };
	*length = sizeof(struct sockaddr_nl);
}

EXPORTED int getsockname(int fd, __SOCKADDR_ARG address, socklen_t *length)
{
	if (!is_pretend(fd))
		return (int)syscall(SYS_getsockname, fd, address.__sockaddr__, length);
	set_kernel_address(address.__sockaddr__, length);
	return 0;
}

EXPORTED ssize_t sendto(int fd, const void *data, size_t size, int flags,
			__CONST_SOCKADDR_ARG address, socklen_t length)
{
	if (!is_pretend(fd))
		return syscall(SYS_sendto, fd, data, size, flags, address.__sockaddr__, length);
	answer(fd, data);
	return (ssize_t)size;
}

/* This is how libibverbs asks. */
EXPORTED ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	if (!is_pretend(fd))
		return syscall(SYS_sendmsg, fd, message, flags);
	answer(fd, message->msg_iov->iov_base);
	return (ssize_t)message->msg_iov->iov_len;
}

EXPORTED ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
	ssize_t length = syscall(SYS_recvmsg, fd, message, flags);

	if (length >= 0 && is_pretend(fd))
		set_kernel_address(message->msg_name, &message->msg_namelen);
	return length;
}
