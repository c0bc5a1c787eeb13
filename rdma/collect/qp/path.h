/* SPDX-License-Identifier: GPL-2.0-only */
/* The facts about a QP's path, as its owner's network namespace has them. */
#ifndef COLLECT_QP_PATH_H
#define COLLECT_QP_PATH_H

#include <net/if.h>

#include "collect/qp/watch.h"

/* What is not known is 0, NULL or "". */
struct path_facts {
	uint64_t key; /* of the path that they are about */
	const struct port *port;
	unsigned int port_mtu;
	char netdev[IF_NAMESIZE];
	/* If the peer is this node. */
	bool is_local;
	uint32_t peer_device;
	char peer_name[DEVICE_NAME_SIZE];   /* of its interface or, without one, its device */
	char answering_netdev[IF_NAMESIZE]; /* another, whose MAC address stands for the peer's */
};

/* Unless @facts has them from the QP before. */
void path_facts_read(struct path_facts *facts, struct watched_device *watched,
		     struct kernel *kernel, const struct tracked_qp *qp);

#endif
