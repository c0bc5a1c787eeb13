// SPDX-License-Identifier: GPL-2.0-only
/* Whether each PCIe link from the adapter to the root runs as fast as its two ends can. */
#include "check/facts.h"

/* Its ports claim any speed and width. */
#define VENDOR_QEMU 0x1b36

#define LINK_FORMAT "%g GT/s x%u"
#define LINK_VALUES(link) (link).gigatransfers, (link).width

static bool is_below(const struct pcie_link *link, const struct pcie_link *best)
{
	return link->width < best->width || link->gigatransfers < best->gigatransfers;
}

/* Returns whether it has found fault. @above is the port at the link's upper end, or NULL. */
static bool judge_link(struct checked_port *checked, const char *function, const char *above,
		       const struct pcie_link *link)
{
	struct pcie_link best = pcie_link_read(function, "max");
	struct pcie_link slot = above && pci_function_read(above).vendor != VENDOR_QEMU ?
					pcie_link_read(above, "max") :
					(struct pcie_link){ 0 };
	bool is_adapter = !strcmp(function, pci_physical(&checked->place));
	bool holds_back = pcie_gigabits(link) * 1000 < (double)megabits_of(checked);

	if (slot.width)
		best = (struct pcie_link){ MIN(best.gigatransfers, slot.gigatransfers),
					   MIN(best.width, slot.width) };
	if (!is_below(link, &best))
		return false;
	if (!slot.width)
		cure(found(checked, LEVEL_WARNING,
			   "%s has a PCIe link of " LINK_FORMAT ", and can do " LINK_FORMAT
			   "; what its slot can do is not known.",
			   function, LINK_VALUES(*link), LINK_VALUES(best)),
		     "If the slot is faster, reseat the adapter.");
	else
		cure(found(checked, holds_back ? LEVEL_FAIL : LEVEL_WARNING,
			   "%s%s has a PCIe link of " LINK_FORMAT
			   ", though both of its ends can do " LINK_FORMAT "%s.",
			   function, is_adapter ? "" : ", a switch above the adapter,",
			   LINK_VALUES(*link), LINK_VALUES(best),
			   holds_back ? ", and that is too slow for the port" : ""),
		     "Reseat %s, and check what its riser and the BIOS allow.",
		     is_adapter ? "the adapter" : "that switch's board");
	return true;
}

static void check_path(struct checked_port *checked)
{
	struct pcie_link slowest = checked->place.link;
	bool has_fault = false;
	struct pci_path path;

	pci_path_read(&path, pci_physical(&checked->place));
	/* A switch's two ports have no link between them. */
	for (size_t i = 0; i < path.count; i += 2) {
		const struct pcie_link link = pcie_link_read(path.functions[i], "current");
		const char *above = i + 1 < path.count ? path.functions[i + 1] : NULL;

		if (!link.width || (i && !above))
			continue;
		has_fault |= judge_link(checked, path.functions[i], above, &link);
		slowest = pcie_gigabits(&link) < pcie_gigabits(&slowest) ? link : slowest;
	}
	if (!has_fault && is_below(&slowest, &checked->place.best_link))
		found(checked, LEVEL_OK,
		      "%s can do " LINK_FORMAT ", and the board gives it " LINK_FORMAT
		      ", which carries %.0f Gb/s.",
		      checked->place.address, LINK_VALUES(checked->place.best_link),
		      LINK_VALUES(slowest), pcie_gigabits(&slowest));
	else if (!has_fault)
		found(checked, LEVEL_OK, "%s has its full PCIe link, of " LINK_FORMAT ".",
		      checked->place.address, LINK_VALUES(slowest));
}

static void check_pcie(struct checked_port *checked)
{
	const struct pci_place *place = &checked->place;

	if (checked->place_error)
		found(checked, LEVEL_UNCHECKED, "Cannot read the device's folder in sysfs: %s.",
		      strerror(-checked->place_error));
	else if (!*place->address)
		return;
	else if (!pci_answers(place->address))
		cure(found(checked, LEVEL_FAIL, "%s no longer answers on the bus.", place->address),
		     POWER_CYCLE);
	else if (!place->link.width || !place->best_link.width)
		found(checked, LEVEL_UNCHECKED, "sysfs gives no PCIe link for %s.", place->address);
	else
		check_path(checked);
}

const struct check pcie_check = { .of_port = check_pcie };
