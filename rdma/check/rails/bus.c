// SPDX-License-Identifier: GPL-2.0-only
/* An adapter that is on the bus, and has no RDMA device. */
#include <stdlib.h>

#include "check/rails/rails.h"
#include "kernel/devlink.h"
#include "sys/netns.h"
#include "sys/textfile.h"

#define VENDOR_MELLANOX 0x15b3
#define CLASS_ETHERNET 0x0200
#define CLASS_INFINIBAND 0x0207

static bool has_entry(const struct pci_function *function, const char *pattern)
{
	return path_matches(SYSFS_PCI "%s", function->address, pattern);
}

/* The folder is there, though empty, if another namespace has the device. */
static bool has_rdma_device(const struct pci_function *function)
{
	return has_entry(function, "infiniband");
}

static bool is_adapter(const struct pci_function *function, const struct pci_function *all,
		       int count)
{
	if (function->class >> 8 != CLASS_ETHERNET >> 8 || has_entry(function, "physfn"))
		return false;
	for_each_in(other, all, count)
		if (other->vendor == function->vendor && other->device == function->device &&
		    has_rdma_device(other))
			return true;
	return function->class == CLASS_INFINIBAND ||
	       (function->vendor == VENDOR_MELLANOX && function->class == CLASS_ETHERNET);
}

/* Why it is meant to have none, or NULL. */
static const char *excuse(const struct pci_function *function, const char *driver)
{
	char override[BUS_NAME_SIZE];

	textfile_read(override, sizeof(override), SYSFS_PCI "driver_override", function->address);
	if (strstr(driver, "vfio") || strstr(driver, "uio") || !strcmp(driver, "pci-stub") ||
	    (*override && strcmp(override, "(null)") != 0 && strcmp(override, driver) != 0))
		return "it has been kept from its driver";
	if (has_entry(function, "net/*/master/lower_*/device/infiniband"))
		return "it is in a bond that has one";
	if (has_entry(function, "mlx5_core.rdma-rep.*"))
		return "it is in switchdev mode";
	if (has_entry(function, "mlx5_core.multiport.*"))
		return "it is the second port of another function's device";
	if (*driver && (devlink_is_switched_off(function->address, "enable_rdma") ||
			(!has_entry(function, "mlx5_core.rdma.*") &&
			 devlink_is_switched_off(function->address, "enable_roce"))))
		return "RDMA is switched off with devlink";
	return NULL;
}

static void judge(struct checked_port *whole, const struct pci_function *function)
{
	char driver[BUS_NAME_SIZE];
	const char *reason = excuse(function, path_target(driver, sizeof(driver),
							  SYSFS_PCI "driver", function->address));
	/* Other drivers, and mlx5 before Linux 5.11, do not say when they leave it out on purpose. */
	bool is_certain = function->class == CLASS_INFINIBAND ||
			  (!strcmp(driver, "mlx5_core") && path_exists("/sys/bus/auxiliary"));

	if (!pci_answers(function->address))
		cure(found(whole, LEVEL_FAIL, "The adapter at %s no longer answers on the bus.",
			   function->address),
		     POWER_CYCLE);
	else if (reason)
		found(whole, LEVEL_OK, "The adapter at %s has no RDMA device: %s.",
		      function->address, reason);
	else if (!*driver)
		cure(found(whole, LEVEL_FAIL,
			   "The adapter at %s has no RDMA device, since no driver has taken it.",
			   function->address),
		     READ_THE_LOG);
	else
		cure(found(whole, is_certain ? LEVEL_FAIL : LEVEL_WARNING,
			   "The adapter at %s has no RDMA device, though %s has taken it.",
			   function->address, driver),
		     "Check that its RDMA module is loaded, and look for the driver's messages in the kernel's log.");
}

/* A container sees the host's bus, but not why an adapter is left out. */
void rails_check_bus(struct checked_node *node)
{
	struct pci_function *all = NULL;
	int count = netns_is_first() ? pci_functions_list(&all) : 0;

	if (count < 0)
		found(&node->whole, LEVEL_UNCHECKED, "Cannot list the PCI bus: %s.",
		      strerror(-count));
	for_each_in(function, all, count)
		if (is_adapter(function, all, count) && !has_rdma_device(function))
			judge(&node->whole, function);
	free(all);
}
