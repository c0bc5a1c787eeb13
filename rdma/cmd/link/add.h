/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef LINK_ADD_H
#define LINK_ADD_H

#include "cli/args.h"

int link_add(struct args *args);

#endif
