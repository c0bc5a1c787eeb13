/* SPDX-License-Identifier: GPL-2.0-only */
/* Ports with their GIDs and P_Keys, read once for all the failures that came before. */
#ifndef COLLECT_PORT_CACHE_H
#define COLLECT_PORT_CACHE_H

#include "kernel/port.h"

/* All zero, it is empty. */
struct port_cache {
	struct id_map ports;
};

/*
 * As it was at some time after @since_ns, by the monotonic clock. @netns is the caller's, in
 * which this thread must be. NULL if it cannot be read. It is valid until the cache is swept,
 * or this port is asked for again.
 */
const struct port *port_cache_get(struct port_cache *cache, uint32_t netns,
				  const struct device *device, uint32_t number, uint64_t since_ns);
void port_cache_sweep(struct port_cache *cache);
void port_cache_free(struct port_cache *cache);

#endif
