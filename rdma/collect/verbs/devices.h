/* SPDX-License-Identifier: GPL-2.0-only */
/* Which device a verb was for. */
#ifndef COLLECT_VERBS_DEVICES_H
#define COLLECT_VERBS_DEVICES_H

#include "collect/verbs/call.h"

struct call_devices {
	struct kernel *kernel;
	struct id_map names_by_node; /* kept, for the calls that are read after a device has gone */
	uint64_t read_ns;
	uint64_t own_netns;
};

void call_devices_open(struct call_devices *devices, struct kernel *kernel);

/* For a rename, and at the end. */
void call_devices_forget(struct call_devices *devices);

/* Sets the call's device, its name, and whether it was made in our network namespace. */
int call_find_device(struct call_devices *devices, struct call *call);

#endif
