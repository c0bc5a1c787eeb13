/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of rdma dev that have files of their own. */
#ifndef DEV_DEV_H
#define DEV_DEV_H

#include "cli/args.h"
#include "kernel/pci.h"

int dev_set(struct args *args);
void dev_print_verbose(const struct pci_place *place);

#endif
