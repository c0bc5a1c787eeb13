// SPDX-License-Identifier: GPL-2.0-only
/* hold: create verbs objects, print "ready", and keep them until killed. */
#include <err.h>
#include <errno.h>
#include <infiniband/mlx5dv.h>
#include <infiniband/verbs.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "verbs.h"

static const char usage[] = "usage: hold DEV [WHAT N]... [name NAME]\n"
			    "  rc, ud    QPs in INIT on port 1\n"
			    "  rts       UD QPs in RTS; prints the number of each\n"
			    "  dci       mlx5's DC initiators\n"
			    "  dct       mlx5's DC targets, in RTR\n"
			    "  reset     QPs in RESET, which have no port yet\n"
			    "  srq       an SRQ with N QPs of consecutive numbers\n"
			    "  scatter   an SRQ with N QPs, no two of them consecutive\n"
			    "  mr        MRs of 4096 bytes\n"
			    "  odp       on-demand MRs of 1 MiB; prints rkey and address\n"
			    "  implicit  on-demand MRs of all memory; prints the same\n"
			    "  thread    CQs, made by a thread that stays\n"
			    "  orphan    CQs, made by a thread that ends\n"
			    "  stuck     threads that never return from registering an MR";

static struct ibv_pd *pd;
static struct ibv_cq *cq;

static struct ibv_qp *create_qp(enum ibv_qp_type type, struct ibv_srq *srq, bool on_port)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 1 };
	int mask = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
		   (type == IBV_QPT_UD ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS);
	struct ibv_qp *qp = new_qp(pd, cq, srq, type);

	errno = on_port ? ibv_modify_qp(qp, &attr, mask) : 0;
	if (errno)
		err(1, "move QP to INIT");
	return qp;
}

static void create_ready_qp(void)
{
	struct ibv_qp *qp = create_qp(IBV_QPT_UD, NULL, true);
	struct ibv_qp_attr to_receive = { .qp_state = IBV_QPS_RTR };
	struct ibv_qp_attr to_send = { .qp_state = IBV_QPS_RTS };

	errno = ibv_modify_qp(qp, &to_receive, IBV_QP_STATE) ?:
			ibv_modify_qp(qp, &to_send, IBV_QP_STATE | IBV_QP_SQ_PSN);
	if (errno)
		err(1, "move QP to RTS");
	printf("qp %u\n", qp->qp_num);
}

static struct ibv_qp *create_dc(enum mlx5dv_dc_type type, struct ibv_srq *srq)
{
	struct ibv_qp_init_attr_ex init = {
		.qp_type = IBV_QPT_DRIVER,
		.send_cq = cq,
		.recv_cq = cq,
		.srq = srq,
		.cap = { .max_send_wr = !srq, .max_send_sge = !srq },
		.comp_mask = IBV_QP_INIT_ATTR_PD,
		.pd = pd,
	};
	struct mlx5dv_qp_init_attr dc = {
		.comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC,
		.dc_init_attr.dc_type = type,
	};
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 1 };
	struct ibv_qp *qp = must(mlx5dv_create_qp(pd->context, &init, &dc), "create a DC QP");

	errno = ibv_modify_qp(qp, &attr,
			      IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
				      (srq ? IBV_QP_ACCESS_FLAGS : 0));
	if (errno)
		err(1, "move a DC QP to INIT");
	return qp;
}

static struct ibv_srq *new_srq(void)
{
	struct ibv_srq_init_attr init = { .attr = { .max_wr = 1, .max_sge = 1 } };

	return must(ibv_create_srq(pd, &init), "create SRQ");
}

static void create_dct(void)
{
	struct ibv_qp *qp = create_dc(MLX5DV_DCTYPE_DCT, new_srq());
	struct ibv_qp_attr attr = attributes_to_itself(pd->context, 0);

	attr.qp_state = IBV_QPS_RTR;
	errno = ibv_modify_qp(qp, &attr,
			      IBV_QP_STATE | IBV_QP_MIN_RNR_TIMER | IBV_QP_AV | IBV_QP_PATH_MTU);
	if (errno)
		err(1, "move DCT to RTR");
	printf("dct %u\n", qp->qp_num);
}

static void register_on_demand(bool implicit)
{
	const int access = IBV_ACCESS_ON_DEMAND | IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE;
	const size_t size = 1 << 20;
	void *memory = must(aligned_alloc(size, size), "allocate memory");
	struct ibv_mr *mr = ibv_reg_mr(pd, implicit ? NULL : memory, implicit ? SIZE_MAX : size,
				       access);

	if (!mr)
		err(1, "register an on-demand MR");
	printf("%s %u %p\n", implicit ? "implicit" : "odp", mr->rkey, memory);
}

static void create_srq(long qps, bool scattered)
{
	struct ibv_srq *srq = new_srq();

	while (qps--) {
		create_qp(IBV_QPT_RC, srq, true);
		if (scattered)
			create_qp(IBV_QPT_RC, NULL, true);
	}
}

static sem_t made;

static void *create_cq(void *stays)
{
	must(ibv_create_cq(pd->context, 1, NULL, NULL, 0), "create CQ");
	if (stays) {
		sem_post(&made);
		pause();
	}
	return NULL;
}

static void create_cq_in_thread(bool stays)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, create_cq, stays ? &made : NULL) ||
	    (stays ? sem_wait(&made) : pthread_join(thread, NULL)))
		errx(1, "cannot run a thread");
}

static void *register_page(void *page)
{
	return ibv_reg_mr(pd, page, 4096, IBV_ACCESS_LOCAL_WRITE);
}

/* On a page whose fault is never served, as on a dead file system. */
static void get_stuck(void)
{
	void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_register range = { { (uintptr_t)page, 4096 },
					 UFFDIO_REGISTER_MODE_MISSING,
					 0 };
	int faults = (int)syscall(SYS_userfaultfd, 0);
	struct uffd_msg fault;
	pthread_t thread;

	if (ioctl(faults, UFFDIO_API, &(struct uffdio_api){ .api = UFFD_API }) ||
	    ioctl(faults, UFFDIO_REGISTER, &range) ||
	    pthread_create(&thread, NULL, register_page, page) ||
	    read(faults, &fault, sizeof(fault)) < 0)
		err(1, "userfaultfd");
}

static void create_one(const char *what)
{
	static _Alignas(4096) char region[4096];

	if (!strcmp(what, "rc"))
		create_qp(IBV_QPT_RC, NULL, true);
	else if (!strcmp(what, "ud"))
		create_qp(IBV_QPT_UD, NULL, true);
	else if (!strcmp(what, "rts"))
		create_ready_qp();
	else if (!strcmp(what, "dci"))
		create_dc(MLX5DV_DCTYPE_DCI, NULL);
	else if (!strcmp(what, "dct"))
		create_dct();
	else if (!strcmp(what, "odp") || !strcmp(what, "implicit"))
		register_on_demand(what[0] == 'i');
	else if (!strcmp(what, "reset"))
		create_qp(IBV_QPT_RC, NULL, false);
	else if (!strcmp(what, "mr"))
		must(ibv_reg_mr(pd, region, sizeof(region), IBV_ACCESS_LOCAL_WRITE), "register MR");
	else if (!strcmp(what, "thread") || !strcmp(what, "orphan"))
		create_cq_in_thread(what[0] == 't');
	else if (!strcmp(what, "stuck"))
		get_stuck();
	else
		errx(2, "%s", usage);
}

int main(int argc, char **argv)
{
	struct ibv_context *context;

	if (argc % 2)
		errx(2, "%s", usage);
	sem_init(&made, 0, 0);
	context = open_device(argv[1]);
	pd = must(ibv_alloc_pd(context), "allocate PD");
	cq = must(ibv_create_cq(context, 1, NULL, NULL, 0), "create CQ");

	for (int i = 2; i < argc; i += 2) {
		long count = strtol(argv[i + 1], NULL, 10);

		if (!strcmp(argv[i], "name"))
			prctl(PR_SET_NAME, argv[i + 1]);
		else if (!strcmp(argv[i], "srq") || !strcmp(argv[i], "scatter"))
			create_srq(count, argv[i][1] == 'c');
		else
			while (count-- > 0)
				create_one(argv[i]);
	}
	puts("ready");
	fflush(stdout);
	for (;;)
		pause();
}
