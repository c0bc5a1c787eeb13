// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "collect/port_cache.h"
#include "sys/loop.h"

/* Pods come and go, and each has its own view. */
#define MOST_PORTS 256

struct cached_port {
	struct port port;
	uint64_t read_ns;
	bool is_known;
};

static void free_port(void *cached)
{
	if (cached)
		port_free(&((struct cached_port *)cached)->port);
	free(cached);
}

const struct port *port_cache_get(struct port_cache *cache, uint32_t netns,
				  const struct device *device, uint32_t number, uint64_t since_ns)
{
	uint64_t key = hash_mix(hash_mix(netns, device->index), number);
	struct cached_port *cached = id_map_get(&cache->ports, key);
	/* Opening mlx5 on Ethernet would turn its loopback on, and there the interface has the MTU. */
	unsigned int parts = strcmp(device->protocol, "ib") ? PORT_TYPED_GIDS :
							      PORT_AS_OPENED | PORT_TABLES;

	if (!cached || cached->read_ns < since_ns) {
		free_port(cached);
		cached = zeroed(sizeof(*cached));
		cached->read_ns = clock_ns(CLOCK_MONOTONIC);
		cached->is_known = !port_read(&cached->port, device, number, parts, NULL) &&
				   !cached->port.sysfs_error;
		id_map_set(&cache->ports, key, cached);
	}
	return cached->is_known ? &cached->port : NULL;
}

void port_cache_sweep(struct port_cache *cache)
{
	if (cache->ports.used > MOST_PORTS)
		port_cache_free(cache);
}

void port_cache_free(struct port_cache *cache)
{
	id_map_free(&cache->ports, free_port);
}
