// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sys/draft.h"

#define MAX_LINKS 40

/* realpath() fails on a link whose target does not exist yet. */
static int follow_links(char path[PATH_MAX])
{
	char target[PATH_MAX];

	for (int links = 0; links < MAX_LINKS; links++) {
		ssize_t length = readlink(path, target, sizeof(target));
		char *slash = strrchr(path, '/'), *name;

		if (length < 0)
			return 0;
		name = slash && target[0] != '/' ? slash + 1 : path;
		if (name - path + length >= PATH_MAX)
			return ENAMETOOLONG;
		*(char *)mempcpy(name, target, length) = '\0';
	}
	return ELOOP;
}

int draft_open(struct draft *draft, const char *path)
{
	int err = snprintf(draft->target, PATH_MAX, "%s", path) >= PATH_MAX ?
			  ENAMETOOLONG :
			  follow_links(draft->target);

	if (err)
		return err;
	/* The name ends in no extension that a collector looks for. */
	snprintf(draft->path, sizeof(draft->path), "%s.XXXXXX", draft->target);
	draft->fd = mkostemp(draft->path, O_CLOEXEC);
	return draft->fd < 0 ? errno : 0;
}

int draft_commit(struct draft *draft, mode_t mode)
{
	struct stat old;
	int err = 0;

	/* Only root can give a file away, and others need not. */
	if ((!stat(draft->target, &old) && fchown(draft->fd, old.st_uid, old.st_gid) &&
	     errno != EPERM && errno != EINVAL) ||
	    fchmod(draft->fd, mode) || fsync(draft->fd) || rename(draft->path, draft->target))
		err = errno;
	if (err)
		unlink(draft->path);
	close(draft->fd);
	return err;
}

void draft_discard(struct draft *draft)
{
	unlink(draft->path);
	close(draft->fd);
}
