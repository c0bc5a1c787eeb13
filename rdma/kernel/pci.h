/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a device sits in the machine, from sysfs. */
#ifndef KERNEL_PCI_H
#define KERNEL_PCI_H

#include "kernel/device.h"

#define BUS_NAME_SIZE 64
#define SYSFS_PCI "/sys/bus/pci/devices/%s/"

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

/* The function that has the link: a virtual one has none of its own. */
static inline const char *pci_physical(const struct pci_place *place)
{
	return *place->parent ? place->parent : place->address;
}

/* @which is "current" or "max". */
struct pcie_link pcie_link_read(const char *function, const char *which);

/* What it carries each way, less its encoding. */
double pcie_gigabits(const struct pcie_link *link);

#define DEEPEST_PCI_PATH 16

/* A function, and then the bridges above it, up to the root port. */
struct pci_path {
	char functions[DEEPEST_PCI_PATH][BUS_NAME_SIZE];
	size_t count;
};

void pci_path_read(struct pci_path *path, const char *function);

struct pci_function {
	char address[BUS_NAME_SIZE];
	uint16_t vendor, device, class; /* without the programming interface */
};

struct pci_function pci_function_read(const char *address);

/* Returns how many there are, or a negative errno. The caller frees the array. */
int pci_functions_list(struct pci_function **functions);

/* False if its configuration reads as all ones, as when it has fallen off the bus. */
bool pci_answers(const char *function);

/* Returns 1 if its ACS sends peer-to-peer traffic up to the root, 0 if not, or -EACCES. */
int pci_redirects(const char *bridge);

#endif
