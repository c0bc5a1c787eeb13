/* SPDX-License-Identifier: GPL-2.0-only */
/* The devices of other network namespaces, for export. */
#ifndef STATISTIC_NAMESPACES_H
#define STATISTIC_NAMESPACES_H

#include "kernel/device.h"

struct namespaces {
	/* Called in the device's namespace. The device lasts until namespaces_free(). */
	void (*take)(struct namespaces *namespaces, const struct device *device);
	struct namespace **list;
	size_t count;
	size_t nodes_found; /* devices that have a node for verbs */
	bool has_failed;    /* and the user has been told */
};

/* Takes the devices that @own cannot see. */
void namespaces_visit(struct namespaces *namespaces, struct kernel *own);
void namespaces_free(struct namespaces *namespaces);

#endif
