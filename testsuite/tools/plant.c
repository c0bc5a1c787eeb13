// SPDX-License-Identifier: GPL-2.0-only
/* plant DEV MISTAKE [ARGUMENT]: make a mistake in a control verb, and print its errno. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_user_ioctl_cmds.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "verbs.h"

#define PAGE 4096UL
#define ADDRESS ((char *)0x7000000000)

static struct ibv_context *context;
static struct ibv_device_attr limits;
static struct ibv_pd *pd;
static struct ibv_cq *cq;

static int outcome(const void *object)
{
	return object ? 0 : errno;
}

static char *map(char *address, size_t size, int protection)
{
	if (mmap(address, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
	    MAP_FAILED)
		err(1, "map memory");
	return address;
}

static int register_memory(size_t size)
{
	return outcome(ibv_reg_mr(pd, ADDRESS, size, IBV_ACCESS_LOCAL_WRITE));
}

static int pin_too_much(const char *unused)
{
	(void)unused;
	map(ADDRESS, 256 * PAGE, PROT_READ | PROT_WRITE);
	return register_memory(32 * PAGE) ?: register_memory(256 * PAGE);
}

/* The second page is "absent", "read-only" or "closed". It stays so until stdin ends. */
static int register_bad_page(const char *how)
{
	int error;

	map(ADDRESS, PAGE, PROT_READ | PROT_WRITE);
	if (strcmp(how, "absent") != 0)
		map(ADDRESS + PAGE, PAGE, strcmp(how, "closed") ? PROT_READ : PROT_NONE);
	error = register_memory(2 * PAGE);
	getchar();
	return error;
}

static int register_file(const char *path)
{
	int fd = open(path, O_RDWR);

	if (mmap(ADDRESS, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) ==
	    MAP_FAILED)
		err(1, "%s", path);
	return register_memory(PAGE);
}

static int fail_again_and_again(const char *times)
{
	int error = 0;

	for (long left = strtol(times, NULL, 10); left > 0; left--)
		error = register_memory(PAGE);
	return error;
}

static int create_cq(const char *entries)
{
	return outcome(ibv_create_cq(context, (int)strtol(entries, NULL, 10), NULL, NULL, 0));
}

/* It keeps them until stdin ends. */
static int exhaust(const char *what)
{
	struct ibv_srq_init_attr srq = { .attr = { 1, 1, 0 } };
	int error = 0;

	while (!error)
		error = outcome(!strcmp(what, "pd")  ? (void *)ibv_alloc_pd(context) :
				!strcmp(what, "srq") ? (void *)ibv_create_srq(pd, &srq) :
						       (void *)ibv_create_comp_channel(context));
	getchar();
	return error;
}

static int create_too_large(const char *what)
{
	struct ibv_srq_init_attr srq = { .attr = { limits.max_srq_wr + 1, 1, 0 } };
	struct ibv_qp_init_attr qp = { .send_cq = cq,
				       .recv_cq = cq,
				       .qp_type = IBV_QPT_RC,
				       .cap = { limits.max_qp_wr + 1, 1, 1, 1, 0 } };

	if (!strcmp(what, "cq"))
		return outcome(ibv_create_cq(context, limits.max_cqe + 1, NULL, NULL, 0));
	if (!strcmp(what, "srq"))
		return outcome(ibv_create_srq(pd, &srq));
	return outcome(ibv_create_qp(pd, &qp));
}

static int skip_states(const char *unused)
{
	struct ibv_qp_attr attr = attributes_to_itself(context, 1);

	(void)unused;
	return move_qp(new_qp(pd, cq, NULL, IBV_QPT_RC), &attr, IBV_QPS_RTS);
}

static int leave_out_attribute(const char *unused)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 1 };

	(void)unused;
	return ibv_modify_qp(new_qp(pd, cq, NULL, IBV_QPT_RC), &attr,
			     IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX);
}

static int make_ready(struct ibv_qp_attr *attr)
{
	struct ibv_qp *qp = new_qp(pd, cq, NULL, IBV_QPT_RC);

	return move_qp(qp, attr, IBV_QPS_INIT)	      ?:
		       move_qp(qp, attr, IBV_QPS_RTR) ?:
		       move_qp(qp, attr, IBV_QPS_RTS) ?:
							ibv_destroy_qp(qp);
}

static int use_gid_index(const char *index)
{
	struct ibv_qp_attr attr = attributes_to_itself(context, 1);

	attr.ah_attr.is_global = 1;
	attr.ah_attr.grh.sgid_index = strtol(index, NULL, 10);
	return make_ready(&attr);
}

/* From the GID index $GID, if that is set. */
static struct ibv_qp_attr attributes_to(const char *peer)
{
	struct ibv_qp_attr attr = attributes_to_itself(context, 1);
	const char *index = getenv("GID");

	if (!strcmp(peer, "none"))
		attr.ah_attr.grh.dgid = (union ibv_gid){ 0 };
	else if (inet_pton(AF_INET6, peer, attr.ah_attr.grh.dgid.raw) != 1)
		set_peer(&attr, peer);
	if (index)
		attr.ah_attr.grh.sgid_index = strtol(index, NULL, 10);
	attr.ah_attr.is_global = 1;
	return attr;
}

static int connect_to(const char *peer)
{
	struct ibv_qp_attr attr = attributes_to(peer);

	return make_ready(&attr);
}

static int create_handle(const char *peer)
{
	struct ibv_qp_attr attr = attributes_to(peer);

	return outcome(ibv_create_ah(pd, &attr.ah_attr));
}

static pthread_barrier_t all_are_ready;

static void *be_rank(void *unused)
{
	struct ibv_qp_attr attr = attributes_to_itself(context, 1);
	struct ibv_qp *qp = new_qp(pd, cq, NULL, IBV_QPT_RC);

	set_peer(&attr, "10.9.0.77");
	move_qp(qp, &attr, IBV_QPS_INIT);
	pthread_barrier_wait(&all_are_ready);
	move_qp(qp, &attr, IBV_QPS_RTR);
	return unused;
}

/* They all wait for one silent peer, and then end, as the ranks of a job do. */
static int fail_together(const char *ranks)
{
	size_t count = strtoul(ranks, NULL, 10);
	pthread_t *threads = must(calloc(count, sizeof(*threads)), "allocate threads");

	pthread_barrier_init(&all_are_ready, NULL, count);
	for (size_t i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, be_rank, NULL))
			errx(1, "cannot start a rank");
	for (size_t i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return 0;
}

static int resolve(const char *peer)
{
	struct rdma_cm_id *id;
	struct sockaddr_in to = { .sin_family = AF_INET, .sin_port = htons(7000) };
	struct sockaddr_in from = { .sin_family = AF_INET };
	bool has_source = getenv("SOURCE") && inet_aton(getenv("SOURCE"), &from.sin_addr);

	if (!inet_aton(peer, &to.sin_addr) || rdma_create_id(NULL, &id, NULL, RDMA_PS_TCP))
		err(1, "%s", peer);
	return rdma_resolve_addr(id, has_source ? (void *)&from : NULL, (void *)&to, 2000) ||
			       rdma_resolve_route(id, 2000) ?
		       errno :
		       0;
}

/* Twice, as two servers would. With $SHARE, only the listening can fail. */
static int listen_on(const char *address)
{
	const char *port = getenv("PORT");
	struct sockaddr_in own = { .sin_family = AF_INET,
				   .sin_port = htons(port ? strtol(port, NULL, 10) : 0) };
	struct rdma_cm_id *ids[2];
	int shares = !!getenv("SHARE");

	for (int i = 0; i < 2; i++) {
		if (!inet_aton(address, &own.sin_addr) ||
		    rdma_create_id(NULL, &ids[i], NULL, RDMA_PS_TCP) ||
		    rdma_set_option(ids[i], RDMA_OPTION_ID, RDMA_OPTION_ID_REUSEADDR, &shares,
				    sizeof(shares)))
			err(1, "%s", address);
		if (rdma_bind_addr(ids[i], (void *)&own))
			return errno;
	}
	return rdma_listen(ids[0], 1) ? errno : 0;
}

/* As ibv_reg_mr_ex() does with a dma-buf, by the numbers of Linux 6.17. Debian's libibverbs lacks it. */
static int register_extended(const char *descriptor)
{
	uint32_t keys[2];
	const struct ib_uverbs_attr attrs[] = {
		{ .attr_id = 0 },
		{ .attr_id = 1, .data = pd->handle },
		{ .attr_id = 3, .len = 8, .data = (uintptr_t)ADDRESS },
		{ .attr_id = 5, .len = 8, .data = 256 * PAGE },
		{ .attr_id = 6, .len = 4, .data = IBV_ACCESS_LOCAL_WRITE },
		{ .attr_id = 7, .data_s64 = strtol(descriptor, NULL, 10) },
		{ .attr_id = 8, .len = 8 },
		{ .attr_id = 9, .len = 4, .data = (uintptr_t)&keys[0] },
		{ .attr_id = 10, .len = 4, .data = (uintptr_t)&keys[1] },
	};
	struct ib_uverbs_ioctl_hdr *header = alloca(sizeof(*header) + sizeof(attrs));

	*header = (struct ib_uverbs_ioctl_hdr){ sizeof(*header) + sizeof(attrs), UVERBS_OBJECT_MR,
						5, sizeof(attrs) / sizeof(*attrs),
						.driver_id = RDMA_DRIVER_MLX5 };
	memcpy(header->attrs, attrs, sizeof(attrs));
	return ioctl(context->cmd_fd, RDMA_VERBS_IOCTL, header) ? errno : 0;
}

/* As NCCL asks whether the kernel has dma-buf, and as UCX asks about on-demand paging. */
static int test_features(const char *unused)
{
	const int access = IBV_ACCESS_ON_DEMAND | IBV_ACCESS_RELAXED_ORDERING;

	(void)unused;
	/* Remote write without local write makes it fail on any device. */
	ibv_reg_mr(pd, NULL, SIZE_MAX, access | IBV_ACCESS_REMOTE_WRITE);
	return outcome(ibv_reg_dmabuf_mr(pd, 0, 0, 0, -1, 0));
}

/* As a program does that has not noticed that it got no descriptor. */
static int register_no_dmabuf(const char *unused)
{
	(void)unused;
	return outcome(ibv_reg_dmabuf_mr(pd, 0, 256 * PAGE, (uintptr_t)ADDRESS, -1, 0));
}

static int register_all_memory(const char *unused)
{
	(void)unused;
	return outcome(
		ibv_reg_mr(pd, NULL, SIZE_MAX, IBV_ACCESS_ON_DEMAND | IBV_ACCESS_REMOTE_WRITE));
}

/* Far too much, and then half of it for each of @tries that is left. */
static int ask_for_inline_data(const char *tries)
{
	struct ibv_qp_init_attr qp = {
		.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC, .cap = { 1, 1, 1, 1, 4096 }
	};
	int error = EINVAL;

	for (long left = strtol(tries, NULL, 10); left > 0 && error; left--) {
		error = outcome(ibv_create_qp(pd, &qp));
		qp.cap.max_inline_data /= 2;
	}
	return error;
}

static int do_right(const char *qps)
{
	struct ibv_srq_init_attr srq = { .attr = { 1, 1, 0 } };
	struct ibv_qp_attr attr = attributes_to_itself(context, 1);
	int error = 0;

	for (long left = strtol(qps, NULL, 10); left > 0 && !error; left--)
		error = make_ready(&attr);
	map(ADDRESS, PAGE, PROT_READ | PROT_WRITE);
	return error								     ?:
		       register_memory(PAGE)					     ?:
		       ibv_destroy_srq(must(ibv_create_srq(pd, &srq), "create SRQ")) ?:
		       ibv_destroy_cq(cq);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*make)(const char *argument);
	} mistakes[] = {
		{ "memlock", pin_too_much },
		{ "page", register_bad_page },
		{ "size", create_too_large },
		{ "order", skip_states },
		{ "mask", leave_out_attribute },
		{ "gid", use_gid_index },
		{ "peer", connect_to },
		{ "ranks", fail_together },
		{ "resolve", resolve },
		{ "features", test_features },
		{ "dmabuf", register_no_dmabuf },
		{ "implicit", register_all_memory },
		{ "inline", ask_for_inline_data },
		{ "file", register_file },
		{ "again", fail_again_and_again },
		{ "cq", create_cq },
		{ "exhaust", exhaust },
		{ "handle", create_handle },
		{ "listen", listen_on },
		{ "extended", register_extended },
		{ "none", do_right },
	};

	for (size_t i = 0; argc > 2 && i < sizeof(mistakes) / sizeof(*mistakes); i++) {
		if (strcmp(argv[2], mistakes[i].name) != 0)
			continue;
		context = open_device(argv[1]);
		if (ibv_query_device(context, &limits))
			err(1, "query device");
		pd = must(ibv_alloc_pd(context), "allocate PD");
		cq = must(ibv_create_cq(context, 1, NULL, NULL, 0), "create CQ");
		printf("%d\n", mistakes[i].make(argv[3] ?: "1"));
		return 0;
	}
	errx(2,
	     "usage: plant DEV memlock | page absent|read-only|closed | size cq|qp|srq | order\n"
	     "  | mask | gid INDEX | peer ADDRESS|none | ranks COUNT | features | dmabuf | implicit\n"
	     "  | resolve ADDRESS, from $SOURCE | inline TRIES | file PATH | again TIMES | cq ENTRIES\n"
	     "  | exhaust pd|srq|files | handle ADDRESS | listen ADDRESS, on $PORT | extended FD | none [QPS]");
}
