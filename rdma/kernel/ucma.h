/* SPDX-License-Identifier: GPL-2.0-only */
/* rdma_cm's commands, for whoever can open its node. Functions return 0 or a negative errno. */
#ifndef KERNEL_UCMA_H
#define KERNEL_UCMA_H

#include <rdma/rdma_user_cm.h>
#include <sys/socket.h>

#include "kernel/sysfs.h"

#define RDMA_CM_NODE "/dev/infiniband/rdma_cm"

/* An IP address on an interface or, with a P_Key, an InfiniBand GID. */
struct cm_address {
	uint8_t gid[GID_SIZE];
	uint32_t netdev_index;
	uint16_t pkey;
};

/* Returns a descriptor that does not block. Closing it cancels all that is under way. */
int ucma_open(void);

/* Makes an ID for datagrams, whose events have @uid, and begins to resolve port 0 of @to. */
int ucma_resolve_address(int fd, uint64_t uid, const struct cm_address *from,
			 const struct cm_address *to, uint32_t timeout_ms, uint32_t *id);
int ucma_resolve_route(int fd, uint32_t id, uint32_t timeout_ms);
/* Sends a SIDR request. */
int ucma_connect(int fd, uint32_t id);

/* -EAGAIN if none waits. */
int ucma_get_event(int fd, struct rdma_ucm_event_resp *event);

/* Whether the destination of a call, a struct sockaddr, is one that these functions have made. */
bool ucma_is_own_address(const uint8_t *socket);

#endif
