// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <linux/errqueue.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "kernel/netdev.h"
#include "kernel/size_probe.h"

/* An ICMP error may quote no more than the UDP header, so the port tells the sizes apart. */
#define LARGE_PORT 33434
#define SMALL_PORT 33435
#define UDP_HEADER_SIZE 8

static uint64_t key_of(const uint8_t ip[16])
{
	return hash_mix(hash_mix(0, get_be(ip, 8)), get_be(ip + 8, 8));
}

/* It is not bound to the interface, since an answer may come in by another. Returns a negative errno if it fails. */
static int open_socket(const struct size_probe *probe)
{
	const int options[][3] = {
		{ IP_RECVERR, IPV6_RECVERR, 1 },
		/* Never fragmented, whatever is known of the path. Both families have one number. */
		{ IP_MTU_DISCOVER, IPV6_MTU_DISCOVER, IP_PMTUDISC_PROBE },
		{ IP_UNICAST_IF, IPV6_UNICAST_IF, (int)htonl(probe->netdev_index) },
	};
	struct sockaddr_storage source;
	socklen_t size = socket_of_ip(&source, probe->from, 0, probe->netdev_index);
	int fd = socket(source.ss_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	bool is_v6 = source.ss_family == AF_INET6;
	int err = fd < 0 ? -errno : 0;

	for (size_t i = 0; i < ARRAY_SIZE(options) && !err; i++)
		if (setsockopt(fd, is_v6 ? IPPROTO_IPV6 : IPPROTO_IP, options[i][is_v6],
			       &options[i][2], sizeof(int)))
			err = -errno;
	if (!err && bind(fd, (struct sockaddr *)&source, size))
		err = -errno;
	if (err && fd >= 0)
		close(fd);
	return err ?: fd;
}

static void take_error(struct size_probe *probe, const struct sock_extended_err *error,
		       bool is_large)
{
	uint8_t reporter[16];

	if (!ip_of_socket(reporter, (const struct sockaddr *)(error + 1)))
		return;
	if (error->ee_errno == EMSGSIZE) {
		probe->reported_mtu = error->ee_info;
		memcpy(probe->reporter, reporter, sizeof(reporter));
	} else if (error->ee_errno == ECONNREFUSED || !memcmp(reporter, probe->to, 16)) {
		probe->is_large_answered |= is_large;
		probe->small_answers += !is_large;
	} else if (error->ee_errno == EHOSTUNREACH || error->ee_errno == ENETUNREACH) {
		probe->is_reported_unreachable = true;
		memcpy(probe->reporter, reporter, sizeof(reporter));
	}
}

static void read_errors(const struct size_socket *socket)
{
	for (;;) {
		_Alignas(struct cmsghdr) char control[256];
		struct sockaddr_in6 destination = { 0 };
		struct msghdr message = { &destination, sizeof(destination), .msg_control = control,
					  .msg_controllen = sizeof(control) };
		struct size_probe *probe;
		uint8_t ip[16];

		if (recvmsg(socket->fd, &message, MSG_ERRQUEUE) < 0)
			return;
		probe = ip_of_socket(ip, (struct sockaddr *)&destination) ?
				id_map_get(&socket->probes, key_of(ip)) :
				NULL;
		/* Both families have the port in one place. */
		if (probe && message.msg_controllen)
			take_error(probe, (void *)CMSG_DATA((struct cmsghdr *)control),
				   ntohs(destination.sin6_port) == LARGE_PORT);
	}
}

/* An error that has come for an earlier packet fails the next send, which is then made again. */
static int send_packet(const struct size_socket *socket, const struct size_probe *probe,
		       uint16_t port, size_t length)
{
	struct sockaddr_storage destination;
	socklen_t size = socket_of_ip(&destination, probe->to, port, probe->netdev_index);
	void *zeros = zeroed(length + 1);
	int err = -EAGAIN;

	for (int tries = 0; tries < 8 && err; tries++) {
		read_errors(socket);
		err = sendto(socket->fd, zeros, length, 0, (struct sockaddr *)&destination, size) <
				      0 ?
			      -errno :
			      0;
	}
	free(zeros);
	return err;
}

void size_probe_send(struct size_prober *prober, struct size_probe *probe)
{
	size_t headers = (is_ipv4(probe->to) ? 20 : 40) + UDP_HEADER_SIZE;
	struct size_socket *socket = NULL;

	for_each_in(each, prober->sockets, prober->count)
		if (!memcmp(each->first->from, probe->from, sizeof(probe->from)) &&
		    each->first->netdev_index == probe->netdev_index)
			socket = each;
	if (!socket) {
		socket = append(prober->sockets, prober->count);
		*socket = (struct size_socket){ open_socket(probe), .first = probe };
	}
	id_map_set(&socket->probes, key_of(probe->to), probe);
	/* A small one goes only behind a large one that has gone. */
	probe->send_error = MIN(socket->fd, 0) ?:
				    send_packet(socket, probe, LARGE_PORT, probe->size - headers);
	if (probe->rounds++ && !probe->send_error)
		send_packet(socket, probe, SMALL_PORT, 0);
}

void size_prober_read(struct size_prober *prober)
{
	for_each_in(socket, prober->sockets, prober->count)
		read_errors(socket);
}

void size_prober_close(struct size_prober *prober)
{
	for_each_in(socket, prober->sockets, prober->count) {
		if (socket->fd >= 0)
			close(socket->fd);
		id_map_free(&socket->probes, NULL);
	}
	free(prober->sockets);
}
