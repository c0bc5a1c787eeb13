// SPDX-License-Identifier: GPL-2.0-only
/* What -v adds to a device. */
#include <stdio.h>

#include "cmd/dev/dev.h"
#include "print/print.h"

static void print_pcie_link(const char *prefix, const struct pcie_link *link)
{
	char key[32], speed[32];

	if (!link->width)
		return;
	snprintf(speed, sizeof(speed), "%g", link->gigatransfers);
	snprintf(key, sizeof(key), "%s_speed", prefix);
	print_key(key);
	print_numeral(speed);
	print_text("GT/s ");
	snprintf(key, sizeof(key), "%s_width", prefix);
	print_key(key);
	print_text("x");
	print_uint(link->width);
	print_text(" ");
}

void dev_print_verbose(const struct pci_place *place)
{
	if (!*place->address)
		return;
	print_break();
	print_string_pair("pci", place->address);
	if (place->numa_node >= 0)
		print_uint_pair("numa_node", place->numa_node);
	print_pcie_link("pcie", &place->link);
	print_pcie_link("max_pcie", &place->best_link);
	if (*place->parent)
		print_string_pair("parent_pci", place->parent);
}
