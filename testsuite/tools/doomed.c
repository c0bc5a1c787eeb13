// SPDX-License-Identifier: GPL-2.0-only
/*
 * doomed DEV FATE [PEER]: connect two RC QPs without the CM, in a thread named "proxy",
 * and print "ready" and their numbers. On SIGUSR1 the first meets its fate:
 * retry (its peer is gone), rnr, rkey, mtu, or teardown (its owner moves it to ERR).
 */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "verbs.h"

static char memory[2][1024];
static sigset_t go;

static void connect_to(struct ibv_qp *qp, const struct ibv_qp *peer, const char *address,
		       enum ibv_mtu mtu)
{
	struct ibv_qp_attr attr = attributes_to_itself(qp->context, peer->qp_num);

	attr.path_mtu = mtu;
	if (address)
		set_peer(&attr, address);
	for (enum ibv_qp_state state = IBV_QPS_INIT; state <= IBV_QPS_RTS; state++) {
		errno = move_qp(qp, &attr, state);
		if (errno)
			err(1, "modify QP");
	}
}

static const char *send_one(struct ibv_qp *qp, const struct ibv_mr *mr, const char *fate)
{
	struct ibv_sge source = { (uintptr_t)memory[0], sizeof(*memory), mr->lkey };
	struct ibv_send_wr *bad, request = {
		.sg_list = &source,
		.num_sge = 1,
		.opcode = strcmp(fate, "rnr") ? IBV_WR_RDMA_WRITE : IBV_WR_SEND,
		.send_flags = IBV_SEND_SIGNALED,
		.wr.rdma = { (uintptr_t)memory[1], mr->rkey + !strcmp(fate, "rkey") },
	};
	struct ibv_wc outcome;

	errno = ibv_post_send(qp, &request, &bad);
	if (errno)
		err(1, "post");
	while (!ibv_poll_cq(qp->send_cq, 1, &outcome))
		sched_yield();
	return ibv_wc_status_str(outcome.status);
}

static void *run(void *arguments)
{
	char **argv = arguments;
	struct ibv_context *context = open_device(argv[1]);
	struct ibv_pd *pd = must(ibv_alloc_pd(context), "allocate PD");
	struct ibv_cq *cq = must(ibv_create_cq(context, 4, NULL, NULL, 0), "create CQ");
	struct ibv_mr *mr = must(ibv_reg_mr(pd, memory, sizeof(memory),
					    IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE),
				 "register MR");
	struct ibv_qp *sender = new_qp(pd, cq, NULL, IBV_QPT_RC);
	struct ibv_qp *receiver = new_qp(pd, cq, NULL, IBV_QPT_RC);
	const char *fate = argv[2];
	int number;

	prctl(PR_SET_NAME, "proxy");
	connect_to(sender, receiver, argv[3], IBV_MTU_1024);
	connect_to(receiver, sender, argv[3], strcmp(fate, "mtu") ? IBV_MTU_1024 : IBV_MTU_256);
	printf("ready %u %u\n", sender->qp_num, receiver->qp_num);
	fflush(stdout);
	sigwait(&go, &number);

	if (!strcmp(fate, "retry") || !strcmp(fate, "teardown"))
		ibv_destroy_qp(receiver);
	if (!strcmp(fate, "teardown"))
		puts(strerror(ibv_modify_qp(
			sender, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_ERR }, IBV_QP_STATE)));
	else
		puts(send_one(sender, mr, fate));
	fflush(stdout);
	pause();
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 3 && argc != 4)
		errx(2, "usage: doomed DEV retry|rnr|rkey|mtu|teardown [PEER]");
	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	return pthread_create(&thread, NULL, run, argv) || pthread_join(thread, NULL);
}
