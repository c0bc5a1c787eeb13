// SPDX-License-Identifier: GPL-2.0-only
/*
 * transfer DEV MESSAGES [SIZE]: connect two RC QPs of one device to each other and
 * print "ready". On each SIGUSR1, write that many messages, of SIZE or else 4096
 * bytes, from the first to the second and print "done".
 */
#include <err.h>
#include <errno.h>
#include <infiniband/verbs.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "verbs.h"

static uint32_t message_size = 4096;

/* With no timeout nothing is sent twice, so the counts are exact. */
static void connect_to(struct ibv_qp *qp, const struct ibv_qp *peer)
{
	struct ibv_qp_attr attr = attributes_to_itself(qp->context, peer->qp_num);
	struct ibv_port_attr port;

	if (ibv_query_port(qp->context, 1, &port))
		err(1, "query port");
	attr.path_mtu = port.active_mtu;
	attr.timeout = 0;
	for (enum ibv_qp_state state = IBV_QPS_INIT; state <= IBV_QPS_RTS; state++) {
		errno = move_qp(qp, &attr, state);
		if (errno)
			err(1, "modify QP");
	}
}

static void write_one(struct ibv_qp *qp, const struct ibv_mr *mr)
{
	struct ibv_sge source = { (uintptr_t)mr->addr, message_size, mr->lkey };
	struct ibv_send_wr *bad, request = {
		.sg_list = &source,
		.num_sge = 1,
		.opcode = IBV_WR_RDMA_WRITE,
		.send_flags = IBV_SEND_SIGNALED,
		.wr.rdma = { source.addr + message_size, mr->rkey },
	};
	struct ibv_wc outcome;

	errno = ibv_post_send(qp, &request, &bad);
	if (errno)
		err(1, "post");
	while (!ibv_poll_cq(qp->send_cq, 1, &outcome))
		sched_yield();
	if (outcome.status)
		errx(1, "%s", ibv_wc_status_str(outcome.status));
}

int main(int argc, char **argv)
{
	struct ibv_qp *sender, *receiver;
	struct ibv_context *context;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	struct ibv_mr *mr;
	sigset_t go;
	int number;

	if (argc != 3 && argc != 4)
		errx(2, "usage: transfer DEV MESSAGES [SIZE]");
	if (argc == 4)
		message_size = strtoul(argv[3], NULL, 10);
	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);

	context = open_device(argv[1]);
	pd = must(ibv_alloc_pd(context), "allocate PD");
	cq = must(ibv_create_cq(context, 4, NULL, NULL, 0), "create CQ");
	mr = must(ibv_reg_mr(pd, calloc(2, message_size), 2UL * message_size,
			     IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE),
		  "register MR");
	sender = new_qp(pd, cq, NULL, IBV_QPT_RC);
	receiver = new_qp(pd, cq, NULL, IBV_QPT_RC);
	connect_to(sender, receiver);
	connect_to(receiver, sender);

	puts("ready");
	while (!fflush(stdout) && !sigwait(&go, &number)) {
		for (long left = strtol(argv[2], NULL, 10); left > 0; left--)
			write_one(sender, mr);
		puts("done");
	}
	return 1;
}
