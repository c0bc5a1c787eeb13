// SPDX-License-Identifier: GPL-2.0-only
/* Whether other nodes can be reached. All paths are probed at once, within one deadline. */
#include <stdlib.h>
#include <unistd.h>

#include "check/peer/paths.h"

#define ROUND_NS (NS_PER_SECOND / 8)
#define MOST_ROUNDS 10

struct prober {
	struct paths paths;
	int fd;
	struct size_prober sizes;
};

static bool awaits_answer(const struct path *path)
{
	const struct sidr_probe *sidr = &path->sidr;

	if (sidr_is_refused_by_sa(sidr))
		return sidr->try_count < SIDR_TRIES ||
		       sidr->tries[SIDR_TRIES - 1].stage != SIDR_ENDED;
	return sidr->stage != SIDR_ANSWERED && !sidr->error;
}

/* Of a peer that is silent, these packets tell whether it is there at all. */
static bool wants_round(const struct path *path)
{
	const struct size_probe *sized = &path->sized;

	return sized->size && path->sidr.stage >= SIDR_ASKING && !sized->is_large_answered &&
	       !sized->reported_mtu && sized->rounds < MOST_ROUNDS &&
	       (sized->small_answers < ENOUGH_SMALL_ANSWERS ||
		sized->rounds < ENOUGH_SMALL_ANSWERS + 2);
}

/* Answers are read as they come, since the time until then counts as the round trip. */
static void try_all(struct prober *prober, const struct loop *loop)
{
	for_each_in(path, prober->paths.all, prober->paths.count) {
		if (awaits_answer(path) && !loop_should_stop(loop))
			sidr_try(prober->fd, &path->sidr);
		sidr_read(prober->fd);
	}
}

/* Returns whether anything is still awaited. */
static bool send_round(struct prober *prober)
{
	bool awaits_more = false;

	size_prober_read(&prober->sizes);
	for_each_in(path, prober->paths.all, prober->paths.count) {
		awaits_more |= awaits_answer(path) || wants_round(path);
		if (wants_round(path)) {
			size_probe_send(&prober->sizes, &path->sized);
			sidr_read(prober->fd);
		}
	}
	return awaits_more;
}

static void probe(struct prober *prober, struct loop *loop, uint64_t timeout_ns)
{
	uint64_t start_ns = clock_ns(CLOCK_MONOTONIC), round_ns = start_ns + ROUND_NS / 8;
	unsigned int tries = 0;

	loop->deadline_ns = start_ns + timeout_ns;
	loop_watch(loop, prober->fd);
	do {
		if (tries < SIDR_TRIES &&
		    clock_ns(CLOCK_MONOTONIC) >= start_ns + tries * timeout_ns / (SIDR_TRIES + 1)) {
			try_all(prober, loop);
			tries++;
		}
		sidr_read(prober->fd);
		if (clock_ns(CLOCK_MONOTONIC) < round_ns)
			continue;
		if (!send_round(prober))
			break;
		round_ns = clock_ns(CLOCK_MONOTONIC) + ROUND_NS;
	} while (loop_sleep(loop, MIN(round_ns, loop->deadline_ns)));
	sidr_read(prober->fd);
	size_prober_read(&prober->sizes);
	loop_unwatch(loop, prober->fd);
	loop->deadline_ns = 0;
}

static void probe_and_judge(struct prober *prober, struct checked_node *node)
{
	uint64_t overflows = neighbour_table_overflows();
	bool has_answers = false;

	probe(prober, node->loop, node->expected->timeout_ns);
	close(prober->fd);
	size_prober_close(&prober->sizes);
	prober->paths.has_overflowed = neighbour_table_overflows() > overflows;
	for_each_in(path, prober->paths.all, prober->paths.count) {
		path_judge(&prober->paths, path);
		has_answers |= path->sidr.stage == SIDR_ANSWERED;
	}
	if (has_answers)
		found(&node->whole, LEVEL_OK,
		      "An answer proves one way there and back. It does not prove bandwidth, PFC, other priorities or other equal-cost paths.")
			->is_news = true;
}

/* The proof has been asked for, so it is a failure if it cannot be tried. */
static void check_peers(struct checked_node *node)
{
	struct prober prober = { 0 };

	for_each_in(peer, node->expected->peers, node->expected->peer_count)
		paths_choose(&prober.paths, node, peer);
	prober.fd = prober.paths.count ? ucma_open() : 0;
	if (prober.fd < 0)
		cure(found(&node->whole, LEVEL_FAIL,
			   "No peer was probed. Cannot open " RDMA_CM_NODE ": %s.",
			   strerror(-prober.fd)),
		     "Run 'modprobe rdma_ucm', or pass the node into the container.");
	else if (prober.paths.count)
		probe_and_judge(&prober, node);
	free(prober.paths.all);
}

const struct check peer_check = { .at_end = check_peers };
