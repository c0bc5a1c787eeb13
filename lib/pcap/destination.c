// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pcap/destination.h"
#include "print/diag.h"

#define TAKEN "another program has locked it, as a capture does while it writes"

static int refuse(struct destination *destination, const char *cause)
{
	notice("Cannot write to %s: %s.", destination->path, cause);
	if (destination->locked_fd >= 0)
		close(destination->locked_fd);
	destination->locked_fd = -1;
	return -1;
}

/* A file system that has no locks fails in other ways, and is written to all the same. */
static bool is_taken(int fd)
{
	return flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
}

int destination_hold(struct destination *destination, const char *path)
{
	*destination = (struct destination){ .path = path, .fd = -1 };
	destination->locked_fd = open(path, O_WRONLY | O_CLOEXEC);
	if (destination->locked_fd < 0)
		return refuse(destination, strerror(errno));
	return is_taken(destination->locked_fd) ? refuse(destination, TAKEN) : 0;
}

int destination_open(struct destination *destination, const char *path, bool keeps_old)
{
	struct stat status;
	int fd, err;

	*destination = (struct destination){ .path = path, .fd = -1, .locked_fd = -1 };
	if (!strcmp(path, "-"))
		return 0;
	fd = destination->fd = destination->locked_fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC,
							     0600);
	if (fd < 0 || fstat(fd, &status))
		return refuse(destination, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return 0;

	if (is_taken(fd))
		return refuse(destination, TAKEN);

	/* In a folder that takes no new file, writing in place is the only way. */
	err = keeps_old && status.st_size ? draft_open(&destination->draft, path) : EACCES;
	if (!err) {
		destination->is_draft = true;
		destination->fd = destination->draft.fd;
		return 0;
	}
	if (err != EACCES)
		return refuse(destination, strerror(err));
	destination->has_name = status.st_nlink;
	/* It is emptied only once it is certain to be private. */
	return fchmod(fd, 0600) || ftruncate(fd, 0) ? refuse(destination, strerror(errno)) : 0;
}

int destination_check(const struct destination *destination)
{
	struct stat status;

	if (!destination->has_name || fstat(destination->fd, &status) || status.st_nlink)
		return 0;
	return fail("Cannot write to %s: it has been removed.", destination->path);
}

int destination_close(struct destination *destination, bool is_whole)
{
	int err = 0;

	if (destination->is_draft && is_whole) {
		err = draft_commit(&destination->draft, 0600);
	} else if (destination->is_draft) {
		draft_discard(&destination->draft);
		notice("%s stays as it was.", destination->path);
	}
	if (destination->locked_fd >= 0 && close(destination->locked_fd) && !err)
		err = errno;
	return err ? fail("Cannot write to %s: %s.", destination->path, strerror(err)) : 0;
}
