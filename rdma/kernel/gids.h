/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of a RoCE port's GIDs a job should use. */
#ifndef KERNEL_GIDS_H
#define KERNEL_GIDS_H

#include "kernel/port.h"

/* In rising order of use to a job. */
enum gid_worth {
	WORTH_NOTHING, /* unused, or of another network namespace */
	WORTH_LINK_LOCAL,
	WORTH_ROCE_V1,
	WORTH_IPV6,
	WORTH_IPV4,
};

/* The port must have been read with its GIDs' types. NULL if the entry is unused. */
const struct ibv_gid_entry *port_gid(const struct port *port, size_t index);

bool gid_is_link_local(const uint8_t gid[GID_SIZE]);
enum gid_worth gid_worth(const struct ibv_gid_entry *entry);

/* The first of the best that are worth no more than @most. NULL if none is worth anything. */
const struct ibv_gid_entry *port_best_gid(const struct port *port, enum gid_worth most);

/* The one to use in place of a link-local one at @index, or NULL. */
const struct ibv_gid_entry *port_routable_gid(const struct port *port, size_t index);

#endif
