/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of rdma link that have files of their own. */
#ifndef LINK_LINK_H
#define LINK_LINK_H

#include "cli/args.h"
#include "kernel/port.h"

int link_add(struct args *args);
int link_check_command(struct args *args);
void link_print_verbose(const struct port *port);

#endif
