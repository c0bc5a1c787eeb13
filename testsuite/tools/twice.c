// SPDX-License-Identifier: GPL-2.0-only
/*
 * twice DEVICE_INDEX QP ROUNDS: two threads bind the QP at once, and then unbind
 * it at once. Fails unless just one of them succeeds each time.
 */
#include <err.h>
#include <libmnl/libmnl.h>
#include <pthread.h>
#include <rdma/rdma_netlink.h>
#include <stdatomic.h>
#include <stdlib.h>

static uint32_t device, qp, rounds;
static atomic_uint counter, successes;
static pthread_barrier_t both;

static int note_counter(const struct nlattr *attr, void *unused __attribute__((unused)))
{
	if (mnl_attr_get_type(attr) == RDMA_NLDEV_ATTR_STAT_COUNTER_ID)
		counter = mnl_attr_get_u32(attr);
	return MNL_CB_OK;
}

static void contest(struct mnl_socket *socket, unsigned int command)
{
	_Alignas(struct nlmsghdr) char buffer[8192];
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);

	message->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
	message->nlmsg_flags = NLM_F_REQUEST;
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_DEV_INDEX, device);
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP);
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_MANUAL);
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_RES_LQPN, qp);
	if (command == RDMA_NLDEV_CMD_STAT_DEL)
		mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_STAT_COUNTER_ID, counter);

	pthread_barrier_wait(&both);
	if (mnl_socket_sendto(socket, message, message->nlmsg_len) < 0 ||
	    mnl_socket_recvfrom(socket, buffer, sizeof(buffer)) < 0)
		err(1, "netlink");
	if (message->nlmsg_type != NLMSG_ERROR) {
		mnl_attr_parse(message, 0, note_counter, NULL);
		successes++;
	}
	pthread_barrier_wait(&both);
}

static void *compete(void *unused __attribute__((unused)))
{
	struct mnl_socket *socket = mnl_socket_open(NETLINK_RDMA);

	if (!socket || mnl_socket_bind(socket, 0, MNL_SOCKET_AUTOPID))
		err(1, "netlink");
	for (unsigned int step = 1; step <= 2 * rounds; step++) {
		contest(socket, step % 2 ? RDMA_NLDEV_CMD_STAT_SET : RDMA_NLDEV_CMD_STAT_DEL);
		if (successes != step)
			errx(1, "%u of two %s succeeded", successes + 1 - step,
			     step % 2 ? "binds" : "unbinds");
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t rival;

	if (argc != 4)
		errx(2, "usage: twice DEVICE_INDEX QP ROUNDS");
	device = strtoul(argv[1], NULL, 10);
	qp = strtoul(argv[2], NULL, 10);
	rounds = strtoul(argv[3], NULL, 10);
	if (pthread_barrier_init(&both, NULL, 2) || pthread_create(&rival, NULL, compete, NULL))
		errx(1, "cannot run a thread");
	compete(NULL);
	return pthread_join(rival, NULL);
}
