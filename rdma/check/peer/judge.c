// SPDX-License-Identifier: GPL-2.0-only
/* What the answers on one path, or their absence, prove. */
#include <errno.h>

#include "check/peer/paths.h"

#define PEER TEXT(path->sidr.to.gid)
#define FOUND(...) about(path->sidr.to.gid, found(path->checked, __VA_ARGS__))

#define CHECK_THE_PEER "Check that the peer is up and has that address, and the way to it."
#define CHECK_ITS_RDMA "Run 'rdma link check' there, and check that ib_cm is loaded"

static void judge_size(const struct path *path)
{
	const struct size_probe *sized = &path->sized;

	if (!sized->size || sized->is_large_answered)
		return;
	if (sized->reported_mtu)
		cure(FOUND(LEVEL_FAIL,
			   "The port's packets of %zu bytes do not reach %s: the router %s has an MTU of %u.",
			   sized->size, PEER, TEXT(sized->reporter), sized->reported_mtu),
		     "Raise that router's MTU, or lower that of %s.", path->route.netdev);
	else if (sized->small_answers >= ENOUGH_SMALL_ANSWERS)
		cure(FOUND(LEVEL_FAIL,
			   "The path to %s carries small packets, but drops the port's of %zu bytes.",
			   PEER, sized->size),
		     "Raise the MTU of the switches and of the peer, or lower that of %s.",
		     path->route.netdev);
	else if (sized->send_error || !sized->rounds)
		FOUND(LEVEL_UNCHECKED, "Cannot send a packet of %zu bytes to %s: %s.", sized->size,
		      PEER, sized->rounds ? strerror(-sized->send_error) : "the time was up");
	else
		FOUND(LEVEL_UNCHECKED,
		      "Whether packets of %zu bytes reach %s is not known, since it answers %s UDP probes with ICMP.",
		      sized->size, PEER, sized->small_answers ? "too few" : "no");
}

static void judge_answer(const struct path *path)
{
	struct finding *finding = FOUND(
		LEVEL_OK, "%s answers in %.3f ms%s.", PEER, (double)path->sidr.round_trip_ns / 1e6,
		path->sized.is_large_answered ? ", and packets of the port's MTU reach it" : "");

	finding->round_trip_ns = path->sidr.round_trip_ns;
	finding->is_news = true;
	judge_size(path);
}

static void judge_no_neighbour(const struct paths *paths, const struct path *path)
{
	const struct route *route = &path->route;

	if (paths->has_overflowed)
		cure(FOUND(LEVEL_FAIL,
			   "%s was not found on %s, and the kernel's table of neighbours is full.",
			   PEER, route->netdev),
		     "Raise gc_thresh3 under net.ipv4.neigh.default or its IPv6 twin, as a job with so many peers needs too.");
	else if (route->has_gateway)
		cure(FOUND(LEVEL_FAIL,
			   "The gateway %s, on the way to %s, gives no neighbour reply on %s.",
			   TEXT(route->next_hop), PEER, route->netdev),
		     "Check the switch's port, its VLAN and the gateway's address.");
	else
		cure(FOUND(LEVEL_FAIL, "%s gives no neighbour reply on %s.", PEER, route->netdev),
		     CHECK_THE_PEER);
}

/* The kernel goes by a neighbour's old entry for as long as it has one, so that proves nothing. */
static void judge_silence(const struct paths *paths, struct path *path)
{
	const struct size_probe *sized = &path->sized;
	int has_neighbour = sized->size ? route_has_neighbour(&path->route) : 1;

	if (!sized->size)
		cure(FOUND(LEVEL_FAIL, "The SA has a path to %s, but it gives no RDMA answer.",
			   PEER),
		     CHECK_ITS_RDMA ".");
	else if (sized->is_large_answered || sized->small_answers ||
		 (!path->route.has_gateway && path->route.is_next_hop_confirmed))
		cure(FOUND(LEVEL_FAIL, "%s is there, but gives no RDMA answer.", PEER),
		     CHECK_ITS_RDMA
		     ", that it has a route back, and that UDP port 4791 gets through.");
	else if (!has_neighbour)
		judge_no_neighbour(paths, path);
	else if (sized->is_reported_unreachable)
		cure(FOUND(LEVEL_FAIL, "The router %s says that it cannot reach %s.",
			   TEXT(sized->reporter), PEER),
		     CHECK_THE_PEER);
	else
		cure(FOUND(LEVEL_FAIL, "%s answers neither RDMA nor IP.", PEER), CHECK_THE_PEER);
}

/* Separate fabrics mostly keep the default prefix, so a GID does not say which it is on. */
static void judge_refusal(const struct paths *paths, const struct path *path)
{
	for_each_in(other, paths->all, path->sidr.to.pkey ? paths->count : 0) {
		if (other->sidr.stage == SIDR_ANSWERED &&
		    !memcmp(other->sidr.to.gid, path->sidr.to.gid, GID_SIZE)) {
			cure(FOUND(LEVEL_WARNING, "The SA gives no path to %s, which %s reaches.",
				   PEER, other->checked->device_name),
			     "If this port is on another fabric, name the links that are not.");
			return;
		}
	}
	cure(FOUND(LEVEL_FAIL, "The SA gives no path to %s.", PEER),
	     "Check that the peer's port is active, that the two share a partition, and that the SA is not overloaded.");
}

void path_judge(const struct paths *paths, struct path *path)
{
	const struct sidr_probe *sidr = &path->sidr;

	if (sidr->stage == SIDR_ANSWERED)
		judge_answer(path);
	else if (loop_was_interrupted())
		FOUND(LEVEL_FAIL, "The probe of %s was interrupted.", PEER);
	else if (sidr_is_refused_by_sa(sidr) && !path->sized.size)
		judge_refusal(paths, path);
	else if (sidr->error || !sidr->try_count)
		FOUND(LEVEL_FAIL, "Cannot send a probe from %s to %s: %s.", TEXT(sidr->from.gid),
		      PEER, sidr->error ? strerror(-sidr->error) : "the time was up");
	else if (sidr->stage == SIDR_FINDING_NEIGHBOUR)
		judge_no_neighbour(paths, path);
	else if (sidr->stage == SIDR_FINDING_PATH)
		cure(FOUND(LEVEL_FAIL, "No answer has come to the query for the path to %s.", PEER),
		     "Check that the subnet manager runs.");
	else
		judge_silence(paths, path);
}
