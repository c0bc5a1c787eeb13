/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of the series' fixes the kernel has. Its release number does not tell. */
#ifndef KERNEL_FIXES_H
#define KERNEL_FIXES_H

#include "kernel/nldev.h"

/* The revisions of the series. Each has the fixes of those before it. */
enum fixes {
	FIXES_NONE,
	FIXES_CRASHES,	/* on a change of the netns mode, or of mlx5's optional counters */
	FIXES_COUNTING, /* of mlx5 with encryption, with two ports, or without bth_opcode */
};

/* Returns one of those or a later revision, or a negative errno. */
int kernel_fixes(struct kernel *kernel);

#endif
