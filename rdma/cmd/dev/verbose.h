/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DEV_VERBOSE_H
#define DEV_VERBOSE_H

#include "kernel/pci.h"

void dev_print_verbose(const struct pci_place *place);

#endif
