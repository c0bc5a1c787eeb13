// SPDX-License-Identifier: GPL-2.0-only
/* Whether the adapter's slot runs as fast as the adapter can. */
#include "check/check.h"
#include "kernel/pci.h"

static void check_pcie(const struct checked_port *checked)
{
	struct pci_place place;
	int err = pci_place_read(&place, checked->device);
	const struct pcie_link *link = &place.link, *best = &place.best_link;

	if (err)
		found(checked, LEVEL_UNCHECKED, "Cannot read the device's folder in sysfs: %s.",
		      strerror(-err));
	else if (!*place.address)
		return;
	else if (!link->width || !best->width)
		found(checked, LEVEL_UNCHECKED, "sysfs gives no PCIe link for %s.", place.address);
	else if (link->width < best->width || link->gigatransfers < best->gigatransfers)
		cure(found(checked, LEVEL_WARNING,
			   "%s has a PCIe link of %g GT/s x%u, and can do %g GT/s x%u.",
			   place.address, link->gigatransfers, link->width, best->gigatransfers,
			   best->width),
		     "Reseat the adapter, or move it to a faster slot.");
	else
		found(checked, LEVEL_OK, "%s has its full PCIe link, of %g GT/s x%u.",
		      place.address, link->gigatransfers, link->width);
}

const struct check pcie_check = { .of_port = check_pcie };
