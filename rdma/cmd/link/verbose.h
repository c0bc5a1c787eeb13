/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef LINK_VERBOSE_H
#define LINK_VERBOSE_H

#include "kernel/port.h"

void link_print_verbose(const struct port *port);

#endif
