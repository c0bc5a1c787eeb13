// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "print/diag.h"
#include "print/output.h"
#include "print/replace_file.h"
#include "sys/draft.h"

/* Whatever the umask: the reader of a new file is usually another user. */
#define NEW_FILE_MODE 0644

static int write_draft(const char *path, mode_t mode, void (*print)(void *context), void *context)
{
	struct draft draft;
	int err = draft_open(&draft, path);

	if (err)
		return err;
	err = out_divert(draft.fd, print, context);
	if (!err)
		return draft_commit(&draft, mode);
	draft_discard(&draft);
	return err;
}

int replace_file(const char *path, void (*print)(void *context), void *context)
{
	sigset_t every, former;
	struct stat old;
	bool exists = !stat(path, &old);
	int err;

	if (exists && !S_ISREG(old.st_mode))
		return fail("Cannot replace %s: it is not a regular file.", path);

	/* A signal would leave the draft behind. */
	sigfillset(&every);
	sigprocmask(SIG_BLOCK, &every, &former);
	err = write_draft(path, exists ? old.st_mode & 0777 : NEW_FILE_MODE, print, context);
	sigprocmask(SIG_SETMASK, &former, NULL);
	return err ? fail("Cannot write %s: %s.", path, strerror(err)) : 0;
}
