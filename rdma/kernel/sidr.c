// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "kernel/sidr.h"
#include "sys/loop.h"

/* Longer than any deadline: a try is cancelled, which the kernel does not take for a failure. */
#define TIMEOUT_MS 600000

/* RDMA_CM_EVENT_ESTABLISHED. Those after it say that the device or its address has gone. */
#define LAST_OWN_EVENT 9

static void advance(struct sidr_try *try, enum sidr_stage stage, int err)
{
	try->stage = err ? SIDR_ENDED : stage;
	if (stage > try->probe->stage || (stage == try->probe->stage && err)) {
		try->probe->stage = stage;
		try->probe->error = err;
	}
}

bool sidr_is_refused_by_sa(const struct sidr_probe *probe)
{
	return probe->stage == SIDR_FINDING_PATH && probe->error == -EINVAL;
}

void sidr_try(int fd, struct sidr_probe *probe)
{
	struct sidr_try *try = &probe->tries[probe->try_count++];
	int err;

	try->probe = probe;
	err = ucma_resolve_address(fd, (uintptr_t)try, &probe->from, &probe->to, TIMEOUT_MS,
				   &try->id);
	advance(try, err ? SIDR_BINDING : SIDR_FINDING_NEIGHBOUR, err);
}

/* A status above 0 is that of the peer's reply. */
static void take_event(int fd, struct sidr_try *try, int status)
{
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	if (try->probe->stage == SIDR_ANSWERED || try->stage == SIDR_ENDED)
		return;
	if (status < 0) {
		advance(try, try->stage, status);
	} else if (try->stage == SIDR_FINDING_NEIGHBOUR) {
		advance(try, SIDR_FINDING_PATH, ucma_resolve_route(fd, try->id, TIMEOUT_MS));
	} else if (try->stage == SIDR_FINDING_PATH) {
		try->asked_ns = now_ns;
		advance(try, SIDR_ASKING, ucma_connect(fd, try->id));
	} else {
		try->probe->round_trip_ns = now_ns - try->asked_ns;
		advance(try, SIDR_ANSWERED, 0);
	}
}

void sidr_read(int fd)
{
	struct rdma_ucm_event_resp event;

	while (!ucma_get_event(fd, &event)) {
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel returns what it was given. */
		struct sidr_try *try = (void *)(uintptr_t)event.uid;

		take_event(fd, try, event.event > LAST_OWN_EVENT ? -ENODEV : (int)event.status);
	}
}
