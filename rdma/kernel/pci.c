// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/pci_regs.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "kernel/pci.h"
#include "kernel/sysfs.h"
#include "sys/textfile.h"

static void read_link_name(char name[BUS_NAME_SIZE], const struct device *device, const char *link)
{
	path_target(name, BUS_NAME_SIZE, SYSFS_DEVICE "%s", device->name, link);
}

static bool is_pci(const struct device *device, const char *subsystem_link)
{
	char subsystem[BUS_NAME_SIZE];

	read_link_name(subsystem, device, subsystem_link);
	return !strcmp(subsystem, "pci");
}

/* The speed reads like "16.0 GT/s PCIe", or "Unknown". */
struct pcie_link pcie_link_read(const char *function, const char *which)
{
	char speed[32], width[16];
	struct pcie_link link;

	textfile_read(speed, sizeof(speed), SYSFS_PCI "%s_link_speed", function, which);
	textfile_read(width, sizeof(width), SYSFS_PCI "%s_link_width", function, which);
	link = (struct pcie_link){ strtod(speed, NULL), strtoul(width, NULL, 10) };
	return link.gigatransfers > 0 && link.width ? link : (struct pcie_link){ 0 };
}

double pcie_gigabits(const struct pcie_link *link)
{
	double speed = link->gigatransfers;

	return speed * link->width * (speed < 8 ? 8.0 / 10 : speed < 64 ? 128.0 / 130 : 1);
}

int pci_place_read(struct pci_place *place, const struct device *device)
{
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
	if (!textfile_read(node, sizeof(node), SYSFS_PCI "numa_node", place->address))
		place->numa_node = (int)strtol(node, NULL, 10);
	place->link = pcie_link_read(pci_physical(place), "current");
	place->best_link = pcie_link_read(pci_physical(place), "max");
	return 0;
}

void pci_path_read(struct pci_path *path, const char *function)
{
	char above[BUS_NAME_SIZE];

	snprintf(above, sizeof(above), "%s", function);
	path->count = 0;
	do {
		memcpy(path->functions[path->count], above, sizeof(above));
		path_target(above, sizeof(above), SYSFS_PCI "..", path->functions[path->count++]);
	} while (path->count < DEEPEST_PCI_PATH && path_exists(SYSFS_PCI "class", above));
}

struct pci_function pci_function_read(const char *address)
{
	struct pci_function function;
	uint64_t vendor, device, class;

	textfile_number(&vendor, SYSFS_PCI "vendor", address);
	textfile_number(&device, SYSFS_PCI "device", address);
	textfile_number(&class, SYSFS_PCI "class", address);
	function = (struct pci_function){ .vendor = vendor, .device = device, .class = class >> 8 };
	snprintf(function.address, BUS_NAME_SIZE, "%.*s", BUS_NAME_SIZE - 1, address);
	return function;
}

int pci_functions_list(struct pci_function **functions)
{
	struct dirent **names;
	int count = scandir("/sys/bus/pci/devices", &names, NULL, alphasort);
	size_t found = 0;

	*functions = NULL;
	if (count < 0)
		return errno == ENOENT && path_exists("/sys/bus") ? 0 : -errno;
	for (int i = 0; i < count; i++) {
		if (*names[i]->d_name != '.')
			*append(*functions, found) = pci_function_read(names[i]->d_name);
		free(names[i]);
	}
	free(names);
	return (int)found;
}

/* Past its first 64 bytes, that takes CAP_SYS_ADMIN. */
static bool read_config(const char *function, unsigned int offset, uint32_t *word)
{
	char path[PATH_MAX];
	uint8_t bytes[4] = { 0 };
	bool is_read;
	int fd;

	snprintf(path, sizeof(path), SYSFS_PCI "config", function);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	is_read = fd >= 0 && pread(fd, bytes, sizeof(bytes), offset) == sizeof(bytes);
	if (fd >= 0)
		close(fd);
	*word = get_le(bytes, sizeof(bytes));
	return is_read;
}

/* Not by its vendor, which a virtual function gives as all ones. */
bool pci_answers(const char *function)
{
	uint32_t word;

	return !read_config(function, PCI_CLASS_REVISION, &word) || word != UINT32_MAX;
}

int pci_redirects(const char *bridge)
{
	unsigned int offset = PCI_CFG_SPACE_SIZE;
	uint32_t word;

	if (!read_config(bridge, PCI_CFG_SPACE_SIZE - sizeof(word), &word))
		return -EACCES;
	for (int left = PCI_CFG_SPACE_EXP_SIZE / 8;
	     left && offset >= PCI_CFG_SPACE_SIZE && read_config(bridge, offset, &word); left--) {
		if (PCI_EXT_CAP_ID(word) == PCI_EXT_CAP_ID_ACS)
			return read_config(bridge, offset + PCI_ACS_CAP, &word) &&
			       word >> 16 & (PCI_ACS_RR | PCI_ACS_CR | PCI_ACS_EC);
		offset = PCI_EXT_CAP_NEXT(word);
	}
	return 0;
}
