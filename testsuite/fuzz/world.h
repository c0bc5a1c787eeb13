/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FUZZ_WORLD_H
#define FUZZ_WORLD_H

#include <stdio.h>

/* Where the program's standard output goes. */
extern FILE *world_output;

#endif
