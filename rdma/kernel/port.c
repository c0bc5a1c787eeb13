// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/verbs.h>

#include "kernel/port.h"

const struct name port_states[] = {
	{ 0, "NOP" },	 { 1, "DOWN" },		{ 2, "INIT" }, { 3, "ARMED" },
	{ 4, "ACTIVE" }, { 5, "ACTIVE_DEFER" }, { 0 },
};

const struct name port_physical_states[] = {
	{ 0, "NOP" },
	{ 1, "SLEEP" },
	{ 2, "POLLING" },
	{ 3, "DISABLED" },
	{ 4, "PORT_CONFIGURATION_TRAINING" },
	{ 5, "LINK_UP" },
	{ 6, "LINK_ERROR_RECOVER" },
	{ 7, "PHY_TEST" },
	{ 9, "OPA_OFFLINE" },
	{ 11, "OPA_TEST" },
	{ 0 },
};

bool port_is_up(const struct attrs *port)
{
	uint64_t state = attrs_uint(port, ATTR(PORT_STATE));

	return state == IBV_PORT_ACTIVE || state == IBV_PORT_ACTIVE_DEFER;
}
