/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A new file that takes another's place only when it is whole. Functions return
 * 0 or an errno.
 */
#ifndef SYS_DRAFT_H
#define SYS_DRAFT_H

#include <limits.h>
#include <sys/types.h>

#include "base/util.h"

struct draft {
	char target[PATH_MAX], path[PATH_MAX + 8];
	int fd;
};

/* Beside @path or, if that is a symbolic link, beside what it leads to. */
int draft_open(struct draft *draft, const char *path);

/* With the owner of the file that it replaces, if any. Both close it, and leave no draft. */
int draft_commit(struct draft *draft, mode_t mode);
void draft_discard(struct draft *draft);

#endif
