// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "out/diag.h"
#include "out/output.h"
#include "out/replace_file.h"

/* Whatever the umask: the reader of a new file is usually another user. */
#define NEW_FILE_MODE 0644

/* These return 0 or an errno. */

static int fill(int fd, const struct stat *old, void (*print)(void *context), void *context)
{
	int err = out_divert(fd, print, context);

	if (err)
		return err;
	/* Only root can give a file away, and others need not. */
	if (old && fchown(fd, old->st_uid, old->st_gid) && errno != EPERM && errno != EINVAL)
		return errno;
	return fchmod(fd, old ? old->st_mode & 0777 : NEW_FILE_MODE) || fsync(fd) ? errno : 0;
}

/* The draft's name ends in no extension that a collector looks for. */
static int write_and_rename(const char *path, const struct stat *old, void (*print)(void *context),
			    void *context)
{
	char draft[PATH_MAX];
	int fd, err;

	if (snprintf(draft, sizeof(draft), "%s.XXXXXX", path) >= (int)sizeof(draft))
		return ENAMETOOLONG;
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0)
		return errno;
	err = fill(fd, old, print, context);
	if (close(fd) && !err)
		err = errno;
	if (!err && rename(draft, path))
		err = errno;
	if (err)
		unlink(draft);
	return err;
}

int replace_file(const char *path, void (*print)(void *context), void *context)
{
	char resolved[PATH_MAX];
	sigset_t every, former;
	struct stat old;
	bool exists = !stat(path, &old);
	int err;

	if (exists && !S_ISREG(old.st_mode))
		return fail("Cannot replace %s: it is not a regular file.", path);

	/* A signal would leave the draft behind. */
	sigfillset(&every);
	sigprocmask(SIG_BLOCK, &every, &former);
	err = write_and_rename(realpath(path, resolved) ?: path, exists ? &old : NULL, print,
			       context);
	sigprocmask(SIG_SETMASK, &former, NULL);
	return err ? fail("Cannot write %s: %s.", path, strerror(err)) : 0;
}
