// SPDX-License-Identifier: GPL-2.0-only
/*
 * doomed DEV FATE [PEER]: connect two RC QPs without the CM, in a thread named "proxy",
 * and print "ready" and their numbers. On SIGUSR1 the first writes to the second, and meets
 * its fate: retry (its peer is gone), rnr (until a second SIGUSR1), rkey, lkey, mtu, teardown
 * (its owner moves it to ERR instead), or write (only the network can be at fault).
 *
 * The environment can change it:
 *   FAR=DEV           the second QP is on that device
 *   QPS=N             there are N such pairs
 *   GID, PKEY, MTU    an index for both ends, and a size in bytes
 *   RETRIES, TIMEOUT  retry_cnt and rnr_retry, and timeout
 *   THEN=exit|error   at a failed completion it exits, or moves the QP to ERR
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "verbs.h"

struct end {
	struct ibv_context *context;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	struct ibv_mr *mr;
	struct ibv_qp **qps;
	struct ibv_qp_attr to_itself;
	char memory[8192];
};

static const char *fate;
static size_t count;
static sigset_t go;

static long setting(const char *name, long otherwise)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 10) : otherwise;
}

static bool is(const char *text, const char *word)
{
	return text && !strcmp(text, word);
}

static void open_end(struct end *end, const char *device)
{
	struct ibv_qp_attr *attr = &end->to_itself;
	struct ibv_global_route *route = &attr->ah_attr.grh;

	end->context = open_device(device);
	end->pd = must(ibv_alloc_pd(end->context), "allocate PD");
	end->cq = must(ibv_create_cq(end->context, (int)count + 3, NULL, NULL, 0), "create CQ");
	end->mr = must(ibv_reg_mr(end->pd, end->memory, sizeof(end->memory),
				  IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE),
		       "register MR");
	end->qps = must(calloc(count, sizeof(void *)), "allocate QPs");
	for (size_t i = 0; i < count; i++)
		end->qps[i] = new_qp(end->pd, end->cq, NULL, IBV_QPT_RC);

	*attr = attributes_to_itself(end->context, 0);
	route->sgid_index = setting("GID", route->sgid_index);
	if (attr->ah_attr.is_global &&
	    ibv_query_gid(end->context, 1, route->sgid_index, &route->dgid))
		err(1, "query GID");
	attr->pkey_index = setting("PKEY", 0);
	attr->path_mtu = __builtin_ctzl(setting("MTU", 1024) / 128);
	attr->retry_cnt = setting("RETRIES", attr->retry_cnt);
	attr->rnr_retry = setting("RETRIES", attr->rnr_retry);
	attr->timeout = setting("TIMEOUT", attr->timeout);
	/* Each of soft-RoCE's retries takes an emulator long. */
	attr->min_rnr_timer = attr->rnr_retry == 7 ? 26 : 1;
}

static void connect_to(const struct end *near, const struct end *far, const char *address,
		       bool is_narrow)
{
	struct ibv_qp_attr attr = near->to_itself;

	attr.ah_attr.dlid = far->to_itself.ah_attr.dlid;
	attr.ah_attr.grh.dgid = far->to_itself.ah_attr.grh.dgid;
	attr.path_mtu = is_narrow ? IBV_MTU_256 : attr.path_mtu;
	if (address)
		set_peer(&attr, address);
	for (size_t i = 0; i < count; i++) {
		attr.dest_qp_num = far->qps[i]->qp_num;
		for (enum ibv_qp_state state = IBV_QPS_INIT; state <= IBV_QPS_RTS; state++) {
			errno = move_qp(near->qps[i], &attr, state);
			if (errno)
				err(1, "modify QP");
		}
	}
}

static void post(const struct end *near, const struct end *far)
{
	struct ibv_sge source = { (uintptr_t)near->memory, setting("MTU", 1024),
				  near->mr->lkey + is(fate, "lkey") };
	struct ibv_send_wr *bad, request = {
		.sg_list = &source,
		.num_sge = 1,
		.opcode = is(fate, "rnr") ? IBV_WR_SEND : IBV_WR_RDMA_WRITE,
		.send_flags = IBV_SEND_SIGNALED,
		.wr.rdma = { (uintptr_t)far->memory, far->mr->rkey + is(fate, "rkey") },
	};

	for (size_t i = 0; i < count; i++) {
		errno = ibv_post_send(near->qps[i], &request, &bad);
		if (errno)
			err(1, "post");
	}
}

static enum ibv_wc_status await_all(const struct end *near, const struct end *far)
{
	struct ibv_sge room = { (uintptr_t)far->memory, sizeof(far->memory), far->mr->lkey };
	struct ibv_recv_wr *bad, receive = { .sg_list = &room, .num_sge = 1 };
	struct ibv_wc outcome = { 0 };

	for (size_t done = 0; done < count;) {
		if (ibv_poll_cq(near->cq, 1, &outcome))
			done++;
		else if (sigtimedwait(&go, NULL, &(struct timespec){ .tv_nsec = 10000000 }) > 0)
			ibv_post_recv(far->qps[0], &receive, &bad);
	}
	return outcome.status;
}

static int move_to_error(struct ibv_qp *qp)
{
	return ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_ERR }, IBV_QP_STATE);
}

static void *run(void *arguments)
{
	static struct end near, far;
	char **argv = arguments;
	enum ibv_wc_status status = IBV_WC_SUCCESS;
	int number;

	open_end(&near, argv[1]);
	open_end(&far, getenv("FAR") ?: argv[1]);
	prctl(PR_SET_NAME, "proxy");
	connect_to(&near, &far, argv[3], false);
	connect_to(&far, &near, argv[3], is(fate, "mtu"));
	printf("ready %u %u\n", near.qps[0]->qp_num, far.qps[0]->qp_num);
	fflush(stdout);
	sigwait(&go, &number);

	for (size_t i = 0; i < count && (is(fate, "retry") || is(fate, "teardown")); i++)
		ibv_destroy_qp(far.qps[i]);
	if (is(fate, "teardown")) {
		puts(strerror(move_to_error(near.qps[0])));
	} else {
		post(&near, &far);
		status = await_all(&near, &far);
		if (status && is(getenv("THEN"), "error"))
			move_to_error(near.qps[0]);
		puts(ibv_wc_status_str(status));
	}
	fflush(stdout);
	if (is(getenv("THEN"), "exit"))
		exit(status != IBV_WC_SUCCESS);
	pause();
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 3 && argc != 4)
		errx(2, "usage: doomed DEV retry|rnr|rkey|lkey|mtu|teardown|write [PEER]");
	fate = argv[2];
	count = setting("QPS", 1);
	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	return pthread_create(&thread, NULL, run, argv) || pthread_join(thread, NULL);
}
