// SPDX-License-Identifier: GPL-2.0-only
/*
 * connect FROM TO PORT: connect to itself through the RDMA connection manager,
 * print "ready", and keep the idle connection until killed. It also listens on
 * the IPv6 wildcard address at PORT + 1, which makes identifiers with no port.
 */
#include <arpa/inet.h>
#include <err.h>
#include <rdma/rdma_cma.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TIMEOUT_MS 20000

static struct rdma_event_channel *channel;

static void must(int failed, const char *what)
{
	if (failed)
		err(1, "%s", what);
}

static struct rdma_cm_id *new_id(void)
{
	struct rdma_cm_id *id;

	must(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP), "create ID");
	return id;
}

static void listen_on(void *address)
{
	struct rdma_cm_id *id = new_id();

	must(rdma_bind_addr(id, address) || rdma_listen(id, 1), "listen");
}

static struct rdma_cm_id *await(enum rdma_cm_event_type type)
{
	struct rdma_cm_event *event;
	struct rdma_cm_id *id;

	must(rdma_get_cm_event(channel, &event), "wait");
	if (event->event != type)
		errx(1, "%s, status %d", rdma_event_str(event->event), event->status);
	id = event->id;
	rdma_ack_cm_event(event);
	return id;
}

static struct rdma_cm_id *with_qp(struct rdma_cm_id *id)
{
	struct ibv_qp_init_attr init = {
		.qp_type = IBV_QPT_RC,
		.cap = { .max_send_wr = 1, .max_recv_wr = 1, .max_send_sge = 1, .max_recv_sge = 1 },
	};

	must(rdma_create_qp(id, NULL, &init), "create QP");
	return id;
}

int main(int argc, char **argv)
{
	struct sockaddr_in from = { .sin_family = AF_INET }, to = from;
	struct sockaddr_in6 anywhere = { .sin6_family = AF_INET6 };

	if (argc != 4 || !inet_aton(argv[1], &from.sin_addr) || !inet_aton(argv[2], &to.sin_addr))
		errx(2, "usage: connect FROM TO PORT");
	to.sin_port = htons(strtol(argv[3], NULL, 10));
	anywhere.sin6_port = htons(ntohs(to.sin_port) + 1);
	channel = rdma_create_event_channel();
	must(!channel, "create event channel");

	listen_on(&to);
	listen_on(&anywhere);
	must(rdma_resolve_addr(new_id(), (void *)&from, (void *)&to, TIMEOUT_MS),
	     "resolve address");
	must(rdma_resolve_route(await(RDMA_CM_EVENT_ADDR_RESOLVED), TIMEOUT_MS), "resolve route");
	must(rdma_connect(with_qp(await(RDMA_CM_EVENT_ROUTE_RESOLVED)), NULL), "connect");
	must(rdma_accept(with_qp(await(RDMA_CM_EVENT_CONNECT_REQUEST)), NULL), "accept");
	await(RDMA_CM_EVENT_ESTABLISHED);
	await(RDMA_CM_EVENT_ESTABLISHED);

	puts("ready");
	fflush(stdout);
	for (;;)
		pause();
}
