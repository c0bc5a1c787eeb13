/* SPDX-License-Identifier: GPL-2.0-only */
/* A netlink socket. Functions return 0 or a negative errno. */
#ifndef NETLINK_SOCKET_H
#define NETLINK_SOCKET_H

#include <libmnl/libmnl.h>
#include <sys/socket.h>

#include "base/util.h"

/* The kernel sizes a dump's replies by the reader's buffer, up to this. */
#define NETLINK_READ_SIZE 32768

struct netlink {
	struct mnl_socket *socket;
	int protocol;
	uint32_t sequence;
	char reason[256]; /* the kernel's words on the last request, if it had any */
	_Alignas(struct nlmsghdr) char buffer[NETLINK_READ_SIZE];
};

/* @message stays valid until the socket is read again. */
typedef int netlink_handler(const struct nlmsghdr *message, void *context);

#define NETLINK_MAX_ERRNO 4095

/* A handler returns this for a dump that will never end. The socket is then replaced. */
#define NETLINK_ABANDON (-NETLINK_MAX_ERRNO - 1)

int netlink_open(struct netlink *netlink, int protocol);
void netlink_close(struct netlink *netlink);

int netlink_fd(const struct netlink *netlink);

/*
 * Sends @request and passes each reply to @handler, if there is one. A request
 * that is neither a dump nor acknowledged gets exactly one reply.
 */
int netlink_talk(struct netlink *netlink, struct nlmsghdr *request, netlink_handler *handler,
		 void *context);

/* The same on a socket that lasts for this one request. */
int netlink_ask(int protocol, struct nlmsghdr *request, netlink_handler *handler, void *context);
/* Sends a request that is answered only if it fails; netlink_receive() then returns that. */
int netlink_send(struct netlink *netlink, struct nlmsghdr *request);

/* Opens the socket for a group's events. Reading it does not block. */
int netlink_subscribe(struct netlink *netlink, int protocol, unsigned int group);
/* Past the system's limit too, given CAP_NET_ADMIN. */
void netlink_grow_queue(struct netlink *netlink, int bytes);

/* Handles one datagram. -EAGAIN: none is waiting. -ENOBUFS: some were dropped. */
int netlink_receive(struct netlink *netlink, netlink_handler *handler, void *context);

#define NETLINK_BATCH_LENGTH 64
#define NETLINK_BATCH_SLOT 4096

/* Small datagrams that one system call has read. It starts as all zeros. */
struct netlink_batch {
	struct mmsghdr headers[NETLINK_BATCH_LENGTH];
	struct iovec vectors[NETLINK_BATCH_LENGTH];
	int count, next;
	_Alignas(struct nlmsghdr) char slots[NETLINK_BATCH_LENGTH][NETLINK_BATCH_SLOT];
};

/*
 * netlink_receive() by way of @batch, which is filled when it is empty. Never blocks.
 * The socket is not readable for what waits in @batch, so read until -EAGAIN before a poll.
 */
int netlink_receive_batched(struct netlink *netlink, struct netlink_batch *batch,
			    netlink_handler *handler, void *context);

/* How many datagrams have not fitted the socket's queue so far. */
unsigned int netlink_drops(const struct netlink *netlink);

#endif
