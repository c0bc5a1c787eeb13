// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/device.h"
#include "cmd/snoop/own_lid.h"

/* A subnet manager can change a LID at any time. */
#define TRUSTED_FOR_NS NS_PER_SECOND

static struct known_port {
	uint32_t device_index, port, lid;
	uint64_t asked_ns;
} known[64];

/* 0 if it has none. */
static uint32_t port_lid(const struct mad_record *record)
{
	const struct device device = { .index = record->origin.device_index };
	uint32_t port = record->origin.port;
	struct known_port *slot = &known[(device.index * 2 + port) % ARRAY_SIZE(known)];
	struct attrs reply;

	if (slot->lid && slot->device_index == device.index && slot->port == port &&
	    record->time_ns < slot->asked_ns + TRUSTED_FOR_NS)
		return slot->lid;

	*slot = (struct known_port){ device.index, port, 0, record->time_ns };
	if (!nldev_get(device_request(&device, port, RDMA_NLDEV_CMD_PORT_GET), &reply))
		slot->lid = attrs_uint(&reply, ATTR(LID));
	return slot->lid;
}

void own_lid_fill(struct mad_record *record)
{
	bool is_sent = record->origin.direction == MAD_TX;
	struct mad_address *own = is_sent ? &record->source : &record->destination;
	struct mad_address *peer = is_sent ? &record->destination : &record->source;

	/* LID 0 is nobody's, and in a file stands for an unknown one. */
	peer->has_lid &= peer->lid != 0;
	if (!peer->has_lid || own->has_lid)
		return;
	own->lid = peer->lid == MAD_PERMISSIVE_LID ? MAD_PERMISSIVE_LID : port_lid(record);
	own->has_lid = own->lid != 0;
}
