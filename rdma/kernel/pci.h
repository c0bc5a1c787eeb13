/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a device sits in the machine, from sysfs. */
#ifndef KERNEL_PCI_H
#define KERNEL_PCI_H

#include "kernel/device.h"

#define BUS_NAME_SIZE 64

/* All zero if sysfs does not say. */
struct pcie_link {
	double gigatransfers; /* a second, on one lane */
	unsigned int width;
};

/* What a device lacks is "", and its NUMA node -1. */
struct pci_place {
	char bus_name[BUS_NAME_SIZE]; /* by which devlink knows it */
	char address[BUS_NAME_SIZE];
	char parent[BUS_NAME_SIZE]; /* of a virtual function or a sub-function */
	int numa_node;
	struct pcie_link link, best_link;
};

/* Returns 0, also for a device that is on no bus, or a negative errno. */
int pci_place_read(struct pci_place *place, const struct device *device);

#endif
