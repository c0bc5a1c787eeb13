// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <rdma/rdma_user_cm.h>
#include <unistd.h>

#include "kernel/objects.h"
#include "kernel/path_query.h"

#define TIMEOUT_MS 3000

/* struct sockaddr_ib, whose header comes with librdmacm. */
struct ib_address {
	uint16_t family, pkey;
	uint32_t flow;
	uint8_t gid[GID_SIZE];
	uint64_t service, service_mask, scope;
};

static int command(int fd, uint32_t number, const void *in, uint16_t in_size, uint16_t out_size)
{
	struct {
		struct rdma_ucm_cmd_hdr header;
		uint8_t in[sizeof(struct rdma_ucm_resolve_addr)];
	} request = { .header = { number, in_size, out_size } };

	memcpy(request.in, in, in_size);
	return write(fd, &request, sizeof(request.header) + in_size) < 0 ? -errno : 0;
}

/* The kernel ends each resolution with one event, but a health check must not hang on that. */
static int await_status(int fd, int *status)
{
	struct rdma_ucm_event_resp event = { 0 };
	const struct rdma_ucm_get_event get = { (uintptr_t)&event };
	int err;

	if (poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 10 * TIMEOUT_MS) <= 0)
		return -ETIME;
	err = command(fd, RDMA_USER_CM_CMD_GET_EVENT, &get, sizeof(get), sizeof(event));
	*status = (int)event.status;
	return err;
}

static int resolve(int fd, const struct ib_address *address, int *outcome)
{
	struct rdma_ucm_create_id_resp id = { 0 };
	/* An ID without a uid gets no events. */
	const struct rdma_ucm_create_id create = {
		.uid = 1, .response = (uintptr_t)&id, .ps = RDMA_PS_IB, .qp_type = QP_TYPE_RC
	};
	struct rdma_ucm_resolve_addr ends = { .src_size = sizeof(*address),
					      .dst_size = sizeof(*address) };
	struct rdma_ucm_resolve_route route = { .timeout_ms = TIMEOUT_MS };
	int err = command(fd, RDMA_USER_CM_CMD_CREATE_ID, &create, sizeof(create), sizeof(id));

	ends.id = route.id = id.id;
	memcpy(&ends.src_addr, address, sizeof(*address));
	memcpy(&ends.dst_addr, address, sizeof(*address));
	err = err ?: command(fd, RDMA_USER_CM_CMD_RESOLVE_ADDR, &ends, sizeof(ends), 0);
	err = err ?: await_status(fd, outcome) ?: *outcome;
	if (err)
		return err;
	*outcome = command(fd, RDMA_USER_CM_CMD_RESOLVE_ROUTE, &route, sizeof(route), 0);
	return *outcome ? 0 : await_status(fd, outcome);
}

int path_query(const uint8_t gid[GID_SIZE], uint16_t pkey, int *outcome)
{
	struct ib_address address = { .family = AF_IB, .pkey = htons(pkey) };
	int fd = open(RDMA_CM_NODE, O_RDWR | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	memcpy(address.gid, gid, GID_SIZE);
	err = resolve(fd, &address, outcome);
	close(fd);
	return err;
}
