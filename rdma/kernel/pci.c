// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernel/pci.h"
#include "kernel/sysfs.h"
#include "sys/textfile.h"

/* The last part of where a link in the device's folder leads, or "". */
static void read_link_name(char name[BUS_NAME_SIZE], const struct device *device, const char *link)
{
	char path[PATH_MAX], real[PATH_MAX];

	snprintf(path, sizeof(path), SYSFS_DEVICE "%s", device->name, link);
	snprintf(name, BUS_NAME_SIZE, "%s", realpath(path, real) ? basename(real) : "");
}

static bool is_pci(const struct device *device, const char *subsystem_link)
{
	char subsystem[BUS_NAME_SIZE];

	read_link_name(subsystem, device, subsystem_link);
	return !strcmp(subsystem, "pci");
}

/* The speed reads like "16.0 GT/s PCIe", or "Unknown". */
static struct pcie_link read_pcie_link(const char *function, const char *which)
{
	char speed[32], width[16];
	struct pcie_link link;

	textfile_read(speed, sizeof(speed), "/sys/bus/pci/devices/%s/%s_link_speed", function,
		      which);
	textfile_read(width, sizeof(width), "/sys/bus/pci/devices/%s/%s_link_width", function,
		      which);
	link = (struct pcie_link){ strtod(speed, NULL), strtoul(width, NULL, 10) };
	return link.gigatransfers > 0 && link.width ? link : (struct pcie_link){ 0 };
}

int pci_place_read(struct pci_place *place, const struct device *device)
{
	const char *physical;
	char node[16];

	*place = (struct pci_place){ .numa_node = -1 };
	read_link_name(place->bus_name, device, "device");
	if (!*place->bus_name)
		return sysfs_check_port(device, 1);

	if (is_pci(device, "device/subsystem")) {
		read_link_name(place->address, device, "device");
		read_link_name(place->parent, device, "device/physfn");
	} else if (is_pci(device, "device/../subsystem")) {
		read_link_name(place->address, device, "device/..");
		read_link_name(place->parent, device, "device/..");
	} else {
		return 0;
	}
	if (!textfile_read(node, sizeof(node), "/sys/bus/pci/devices/%s/numa_node", place->address))
		place->numa_node = (int)strtol(node, NULL, 10);
	/* A virtual function has no link of its own. */
	physical = *place->parent ? place->parent : place->address;
	place->link = read_pcie_link(physical, "current");
	place->best_link = read_pcie_link(physical, "max");
	return 0;
}
