// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <unistd.h>

#include "base/bytes.h"
#include "kernel/netdev.h"
#include "kernel/ucma.h"

/* In a destination's flow label or padding, neither of which is sent. */
#define OWN_MARK 0xc4ec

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
		uint8_t in[MAX(sizeof(struct rdma_ucm_resolve_addr),
			       sizeof(struct rdma_ucm_connect))];
	} request = { .header = { number, in_size, out_size } };

	memcpy(request.in, in, in_size);
	return write(fd, &request, sizeof(request.header) + in_size) < 0 ? -errno : 0;
}

int ucma_open(void)
{
	int fd = open(RDMA_CM_NODE, O_RDWR | O_CLOEXEC | O_NONBLOCK);

	return fd < 0 ? -errno : fd;
}

static uint16_t write_address(void *socket, const struct cm_address *address, uint64_t service)
{
	struct ib_address ib = { AF_IB, htons(address->pkey), .service = htobe64(service),
				 .service_mask = service ? UINT64_MAX : 0 };
	struct sockaddr_storage ip;
	uint16_t size = address->pkey ? sizeof(ib) :
					socket_of_ip(&ip, address->gid, 0, address->netdev_index);

	memcpy(ib.gid, address->gid, GID_SIZE);
	memcpy(socket, address->pkey ? (void *)&ib : (void *)&ip, size);
	return size;
}

static size_t place_of_mark(const uint8_t *socket)
{
	sa_family_t family;

	memcpy(&family, socket, sizeof(family));
	return family == AF_INET ? offsetof(struct sockaddr_in, sin_zero) :
				   offsetof(struct sockaddr_in6, sin6_flowinfo);
}

bool ucma_is_own_address(const uint8_t *socket)
{
	return get_be(socket + place_of_mark(socket), 4) == OWN_MARK;
}

int ucma_resolve_address(int fd, uint64_t uid, const struct cm_address *from,
			 const struct cm_address *to, uint32_t timeout_ms, uint32_t *id)
{
	struct rdma_ucm_create_id_resp created = { 0 };
	const struct rdma_ucm_create_id create = { .uid = uid,
						   .response = (uintptr_t)&created,
						   .ps = RDMA_PS_UDP };
	struct rdma_ucm_resolve_addr ends = { .timeout_ms = timeout_ms };
	uint8_t *destination = (uint8_t *)&ends.dst_addr;
	int err = command(fd, RDMA_USER_CM_CMD_CREATE_ID, &create, sizeof(create), sizeof(created));

	*id = ends.id = created.id;
	ends.src_size = write_address(&ends.src_addr, from, 0);
	ends.dst_size = write_address(destination, to, (uint64_t)RDMA_PS_UDP << 16);
	put_be(destination + place_of_mark(destination), 4, OWN_MARK);
	return err ?: command(fd, RDMA_USER_CM_CMD_RESOLVE_ADDR, &ends, sizeof(ends), 0);
}

int ucma_resolve_route(int fd, uint32_t id, uint32_t timeout_ms)
{
	const struct rdma_ucm_resolve_route route = { id, timeout_ms };

	return command(fd, RDMA_USER_CM_CMD_RESOLVE_ROUTE, &route, sizeof(route), 0);
}

int ucma_connect(int fd, uint32_t id)
{
	const struct rdma_ucm_connect connect = { .conn_param.valid = 1, .id = id };

	return command(fd, RDMA_USER_CM_CMD_CONNECT, &connect, sizeof(connect), 0);
}

int ucma_get_event(int fd, struct rdma_ucm_event_resp *event)
{
	const struct rdma_ucm_get_event get = { (uintptr_t)event };

	*event = (struct rdma_ucm_event_resp){ 0 };
	return command(fd, RDMA_USER_CM_CMD_GET_EVENT, &get, sizeof(get), sizeof(*event));
}
