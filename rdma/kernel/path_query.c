// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "kernel/path_query.h"

#define TIMEOUT_MS 3000
#define TRIES 3
#define PAUSE_MS 500

/* The kernel ends each resolution with one event, but a health check must not hang on that. */
static int await_status(int fd, int *status)
{
	struct rdma_ucm_event_resp event;
	int err;

	if (poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 10 * TIMEOUT_MS) <= 0)
		return -ETIME;
	err = ucma_get_event(fd, &event);
	*status = (int)event.status;
	return err;
}

static int resolve(int fd, const struct cm_address *address, int *outcome)
{
	uint32_t id;
	/* An ID without a uid gets no events. */
	int err = ucma_resolve_address(fd, 1, address, address, TIMEOUT_MS, &id);

	err = err ?: await_status(fd, outcome) ?: *outcome;
	if (err)
		return err;
	*outcome = ucma_resolve_route(fd, id, TIMEOUT_MS);
	return *outcome ? 0 : await_status(fd, outcome);
}

int path_query(const uint8_t gid[GID_SIZE], uint16_t pkey, int *outcome)
{
	struct cm_address address = { .pkey = pkey };
	int fd = ucma_open(), err;

	if (fd < 0)
		return fd;
	memcpy(address.gid, gid, GID_SIZE);
	err = resolve(fd, &address, outcome);
	/* The kernel does not tell a refusal from an SA that is busy. */
	for (int tries = 1; tries < TRIES && !err && *outcome == -EINVAL; tries++) {
		poll(NULL, 0, PAUSE_MS);
		err = resolve(fd, &address, outcome);
	}
	close(fd);
	return err;
}
