/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether a path carries IP packets of a size. They go to traceroute's UDP ports, where nothing
 * listens, so the peer's kernel answers each with an ICMP error. That needs no privilege.
 */
#ifndef KERNEL_SIZE_PROBE_H
#define KERNEL_SIZE_PROBE_H

#include "base/id_map.h"

struct size_probe {
	uint8_t from[16], to[16];
	uint32_t netdev_index;
	size_t size; /* of a large packet, with its IP header */
	unsigned int rounds, small_answers;
	bool is_large_answered;
	int send_error; /* in the last round */
	/* What a node on the way has said instead. */
	uint8_t reporter[16];
	unsigned int reported_mtu;
	bool is_reported_unreachable;
};

/* A socket for each source. All zero, it is ready. */
struct size_prober {
	struct size_socket {
		int fd;
		const struct size_probe *first;
		struct id_map probes; /* by destination */
	} * sockets;
	size_t count;
};

/*
 * Sends a large packet, and after the first round a small one behind it: a peer that limits its
 * ICMP errors then spends them on the large. @probe must stay in its place.
 */
void size_probe_send(struct size_prober *prober, struct size_probe *probe);
void size_prober_read(struct size_prober *prober);
void size_prober_close(struct size_prober *prober);

#endif
