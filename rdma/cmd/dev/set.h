/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DEV_SET_H
#define DEV_SET_H

#include "cli/args.h"

int dev_set(struct args *args);

#endif
