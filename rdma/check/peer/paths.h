/* SPDX-License-Identifier: GPL-2.0-only */
/* The paths from ports to peers: choosing them, probing them, and judging what came back. */
#ifndef CHECK_PEER_PATHS_H
#define CHECK_PEER_PATHS_H

#include "check/check.h"
#include "kernel/route.h"
#include "kernel/sidr.h"
#include "kernel/size_probe.h"

#define TEXT(ip) gid_text((char[ADDRESS_TEXT_SIZE]){ 0 }, ip)

/* Each is answered before a path is said to drop large packets, so that chance cannot explain it. */
#define ENOUGH_SMALL_ANSWERS 5

struct path {
	struct checked_port *checked;
	struct route route; /* empty for a GID on InfiniBand */
	struct sidr_probe sidr;
	struct size_probe sized; /* of size 0 except on RoCE */
};

struct paths {
	struct path *all;
	size_t count;
	bool has_overflowed; /* the kernel's table of neighbours, meanwhile */
};

/* Adds one from each port that should reach the peer, or else the finding that says why none does. */
void paths_choose(struct paths *paths, struct checked_node *node, const struct peer_address *peer);

void path_judge(const struct paths *paths, struct path *path);

/* Names the peer for JSON. */
struct finding *about(const uint8_t peer[GID_SIZE], struct finding *finding);

#endif
