// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <linux/sock_diag.h>
#include <stdio.h>
#include <sys/socket.h>

#include "netlink/attrs.h"
#include "netlink/socket.h"

#define for_each_message(message, buffer, left)                                            \
	for (const struct nlmsghdr *(message) = (void *)(buffer); is_whole(message, left); \
	     (message) = mnl_nlmsg_next(message, &(left)))

/* libmnl 1.0.4 compares the lengths as signed, and so passes one of 2 GiB or more. */
static bool is_whole(const struct nlmsghdr *message, int left)
{
	return mnl_nlmsg_ok(message, left) && message->nlmsg_len <= (uint32_t)left;
}

int netlink_open(struct netlink *netlink, int protocol)
{
	int on = 1, err;

	netlink->protocol = protocol;
	netlink->socket = mnl_socket_open2(protocol, SOCK_CLOEXEC);
	if (!netlink->socket)
		return -errno;

	/* Old kernels refuse these, and only their error messages are the poorer. */
	mnl_socket_setsockopt(netlink->socket, NETLINK_CAP_ACK, &on, sizeof(on));
	mnl_socket_setsockopt(netlink->socket, NETLINK_EXT_ACK, &on, sizeof(on));

	if (!mnl_socket_bind(netlink->socket, 0, MNL_SOCKET_AUTOPID))
		return 0;
	err = -errno;
	netlink_close(netlink);
	return err;
}

void netlink_close(struct netlink *netlink)
{
	if (netlink->socket)
		mnl_socket_close(netlink->socket);
	netlink->socket = NULL;
}

/* Only a new socket ends a dump. */
static int reopen(struct netlink *netlink)
{
	netlink_close(netlink);
	return netlink_open(netlink, netlink->protocol);
}

int netlink_fd(const struct netlink *netlink)
{
	return mnl_socket_get_fd(netlink->socket);
}

static int read_datagram(struct netlink *netlink)
{
	ssize_t length;

	do
		length = mnl_socket_recvfrom(netlink->socket, netlink->buffer,
					     sizeof(netlink->buffer));
	while (length < 0 && errno == EINTR);
	if (length < 0)
		return -errno;
	return is_whole((void *)netlink->buffer, (int)length) ? (int)length : -EBADMSG;
}

/* The outcome in an NLMSG_ERROR or NLMSG_DONE. Also keeps the kernel's reason. */
static int read_outcome(struct netlink *netlink, const struct nlmsghdr *message)
{
	size_t length = mnl_nlmsg_get_payload_len(message);
	size_t header = message->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	const char *payload = mnl_nlmsg_get_payload(message);
	int code;

	if (length < header)
		return message->nlmsg_type == NLMSG_DONE ? 0 : -EBADMSG;

	if (message->nlmsg_flags & NLM_F_ACK_TLVS)
		attr_for_each(attr, payload + header, length - header)
			if (attr_type(attr) == NLMSGERR_ATTR_MSG &&
			    attr_is_valid(attr, ATTR_STRING))
				snprintf(netlink->reason, sizeof(netlink->reason), "%s",
					 (const char *)attr_data(attr));

	memcpy(&code, payload, sizeof(code));
	if (code < -NETLINK_MAX_ERRNO || code > NETLINK_MAX_ERRNO)
		return -EBADMSG;
	return code > 0 ? -code : code;
}

int netlink_send(struct netlink *netlink, struct nlmsghdr *request)
{
	netlink->reason[0] = '\0';
	if (!netlink->socket)
		return -ENOTCONN;
	request->nlmsg_seq = ++netlink->sequence;
	return mnl_socket_sendto(netlink->socket, request, request->nlmsg_len) < 0 ? -errno : 0;
}

int netlink_talk(struct netlink *netlink, struct nlmsghdr *request, netlink_handler *handler,
		 void *context)
{
	bool one_reply = !(request->nlmsg_flags & (NLM_F_DUMP | NLM_F_ACK));
	int err = netlink_send(netlink, request);

	if (err)
		return err;

	/* After the handler fails, keep reading: an unfinished dump would block the next. */
	for (;;) {
		int left = read_datagram(netlink);

		if (left < 0)
			return left;
		for_each_message(message, netlink->buffer, left) {
			if (message->nlmsg_seq != request->nlmsg_seq)
				continue;
			if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_type == NLMSG_DONE)
				return err ?: read_outcome(netlink, message);
			if (message->nlmsg_type < NLMSG_MIN_TYPE)
				continue;
			if (handler && !err)
				err = handler(message, context);
			if (err == NETLINK_ABANDON)
				return reopen(netlink) ?: err;
			if (one_reply)
				return err;
		}
	}
}

int netlink_ask(int protocol, struct nlmsghdr *request, netlink_handler *handler, void *context)
{
	struct netlink socket = { 0 };
	int err = netlink_open(&socket, protocol) ?:
						    netlink_talk(&socket, request, handler, context);

	netlink_close(&socket);
	return err;
}

int netlink_subscribe(struct netlink *netlink, int protocol, unsigned int group)
{
	int err = netlink_open(netlink, protocol);

	if (!err && (mnl_socket_setsockopt(netlink->socket, NETLINK_ADD_MEMBERSHIP, &group,
					   sizeof(group)) ||
		     fcntl(netlink_fd(netlink), F_SETFL, O_NONBLOCK))) {
		err = -errno;
		netlink_close(netlink);
	}
	return err;
}

void netlink_grow_queue(struct netlink *netlink, int bytes)
{
	if (setsockopt(netlink_fd(netlink), SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)))
		setsockopt(netlink_fd(netlink), SOL_SOCKET, SO_RCVBUF, &bytes, sizeof(bytes));
}

static int handle_datagram(struct netlink *netlink, const char *datagram, int left,
			   netlink_handler *handler, void *context)
{
	int err = 0;

	for_each_message(message, datagram, left) {
		if (!err && message->nlmsg_type == NLMSG_ERROR)
			err = read_outcome(netlink, message);
		else if (!err && message->nlmsg_type >= NLMSG_MIN_TYPE)
			err = handler(message, context);
	}
	return err;
}

int netlink_receive(struct netlink *netlink, netlink_handler *handler, void *context)
{
	int length = read_datagram(netlink);

	return length < 0 ? length :
			    handle_datagram(netlink, netlink->buffer, length, handler, context);
}

static int fill_batch(struct netlink *netlink, struct netlink_batch *batch)
{
	int count;

	if (!batch->vectors[0].iov_base) {
		for (int i = 0; i < NETLINK_BATCH_LENGTH; i++) {
			batch->vectors[i] = (struct iovec){ batch->slots[i], NETLINK_BATCH_SLOT };
			batch->headers[i].msg_hdr = (struct msghdr){ .msg_iov = &batch->vectors[i],
								     .msg_iovlen = 1 };
		}
	}
	count = recvmmsg(netlink_fd(netlink), batch->headers, NETLINK_BATCH_LENGTH, MSG_DONTWAIT,
			 NULL);
	if (count < 0)
		return -errno;
	batch->count = count;
	batch->next = 0;
	return 0;
}

int netlink_receive_batched(struct netlink *netlink, struct netlink_batch *batch,
			    netlink_handler *handler, void *context)
{
	int err = batch->next < batch->count ? 0 : fill_batch(netlink, batch);
	const char *datagram;
	int length;

	if (err)
		return err;
	datagram = batch->slots[batch->next];
	length = (int)batch->headers[batch->next++].msg_len;
	/* This also catches a datagram that was too long for its slot. */
	if (!is_whole((const void *)datagram, length))
		return -EBADMSG;
	return handle_datagram(netlink, datagram, length, handler, context);
}

unsigned int netlink_drops(const struct netlink *netlink)
{
	uint32_t info[SK_MEMINFO_VARS] = { 0 };
	socklen_t size = sizeof(info);

	getsockopt(netlink_fd(netlink), SOL_SOCKET, SO_MEMINFO, info, &size);
	return info[SK_MEMINFO_DROPS];
}
