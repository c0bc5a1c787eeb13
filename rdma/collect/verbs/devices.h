/* SPDX-License-Identifier: GPL-2.0-only */
/* Which device a verb was for. */
#ifndef COLLECT_VERBS_DEVICES_H
#define COLLECT_VERBS_DEVICES_H

#include "collect/verbs/call.h"

/* All zero, it is ready. */
struct call_devices {
	struct id_map names_by_node; /* kept, for the calls that are read after a device has gone */
	struct id_map limits;	     /* by index */
	struct id_map port_holders;  /* of rdma_cm's ports, the last of each */
	uint64_t read_ns;
};

/* For a rename, and at the end. */
void call_devices_forget(struct call_devices *devices);

/* Sets the call's link and device, as its kernel has them. Returns -1 if that cannot be asked. */
int call_find_device(struct call *call);

/* NULL if the call's device cannot be opened. */
const struct ibv_device_attr *call_device_limits(const struct call *call);

#endif
