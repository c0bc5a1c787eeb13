// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "base/memory.h"
#include "collect/mad/own_lid.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "print/diag.h"

/* A subnet manager can change a LID at any time. */
#define TRUSTED_FOR_NS NS_PER_SECOND

struct own_lid {
	uint32_t lid;
	uint64_t asked_ns;
};

/* 0 if it has none. */
static uint32_t port_lid(struct own_lids *lids, const struct mad_record *record)
{
	const struct device device = { lids->kernel, .index = record->origin.device_index };
	uint64_t link = (uint64_t)device.index << 32 | record->origin.port;
	struct own_lid *known = id_map_get(&lids->by_link, link) ?: zeroed(sizeof(*known));
	struct port port;

	if (!known->lid || record->time_ns >= known->asked_ns + TRUSTED_FOR_NS) {
		int err = port_read(&port, &device, record->origin.port, 0, NULL);

		if (err && !lids->has_failed && !(err == -EINVAL && device_is_gone(&device))) {
			notice("Cannot read the LID of %s/%u: %s. It shows as '?'.",
			       record->device_name, record->origin.port, strerror(-err));
			lids->has_failed = true;
		}
		*known = (struct own_lid){ attrs_uint(&port.reply.attrs, ATTR(LID)),
					   record->time_ns };
		id_map_set(&lids->by_link, link, known);
		port_free(&port);
	}
	return known->lid;
}

void own_lid_fill(struct own_lids *lids, struct mad_record *record)
{
	bool is_sent = record->origin.direction == MAD_TX;
	struct mad_address *own = is_sent ? &record->source : &record->destination;
	struct mad_address *peer = is_sent ? &record->destination : &record->source;

	/* LID 0 is nobody's, and in a file stands for an unknown one. */
	peer->has_lid &= peer->lid != 0;
	if (!peer->has_lid || own->has_lid)
		return;
	own->lid = peer->lid == MAD_PERMISSIVE_LID ? MAD_PERMISSIVE_LID : port_lid(lids, record);
	own->has_lid = own->lid != 0;
}
