/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a port is down. */
#ifndef COLLECT_LINK_CAUSES_H
#define COLLECT_LINK_CAUSES_H

#include "collect/cause.h"
#include "event/event.h"

/* @netdev may be NULL. Returns NULL if the facts show no cause, as when the port is up again. */
const char *port_down_cause(const struct event_link *link, const char *netdev, struct cause *cause);

#endif
