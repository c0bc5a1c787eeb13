/* SPDX-License-Identifier: GPL-2.0-only */
/* One snapshot of a port, from netlink, sysfs and libibverbs. */
#ifndef KERNEL_PORT_H
#define KERNEL_PORT_H

#include <infiniband/verbs.h>

#include "base/names.h"
#include "kernel/sysfs.h"

/* The bit of a P_Key that a limited member lacks. */
#define FULL_MEMBER 0x8000

/* What to read beyond the port's state, addresses and network interface. */
enum port_part {
	PORT_LINK = 1 << 0,	  /* link layer and rate */
	PORT_TABLES = 1 << 1,	  /* GIDs and P_Keys, up to the first long gap */
	PORT_TYPED_GIDS = 1 << 2, /* GIDs with their types and interfaces */
	PORT_AS_OPENED = 1 << 3,  /* link, MTU and typed GIDs, through verbs if that works */
};

/* What is not known is 0 or "". */
struct port {
	struct kept_reply reply;
	char link_layer[16];
	struct port_rate rate;
	unsigned int mtu, max_mtu;
	char open_error[160];
	int sysfs_error; /* why the parts that were asked for are missing */
	/* By index, up to the last that has been in use. An unused entry is all zeros. */
	struct ibv_gid_entry *gids;
	uint16_t *pkeys;
	size_t gid_count, pkey_count;
};

/*
 * @earlier is a snapshot of the same port or NULL; the tables are read at least as far
 * as it has them. Call port_free() even if this fails.
 */
int port_read(struct port *port, const struct device *device, uint32_t number, unsigned int parts,
	      const struct port *earlier);

/* Adds the entries that PORT_TABLES left out, which can take a thousand reads. */
void port_read_table_ends(struct port *port, const struct device *device, uint32_t number);

/* A copy of @earlier with today's GIDs. The core keeps those, so no firmware is asked. */
void port_update_gids(struct port *port, const struct device *device, uint32_t number,
		      const struct port *earlier);

void port_free(struct port *port);

/* Whether it carries traffic. */
bool port_is_up(const struct port *port);

/* NULL if it has no network interface in this namespace. */
const char *port_netdev(const struct port *port);

/* Each is one bit, as in struct ibv_port_attr. */
struct port_rate port_rate_of(uint8_t width, uint16_t speed);

/* Of an enum ibv_mtu; 0 if it is none. */
unsigned int mtu_bytes(unsigned int mtu);
bool gid_is_used(const union ibv_gid *gid);

extern const struct name port_states[], port_physical_states[], gid_types[];

#endif
