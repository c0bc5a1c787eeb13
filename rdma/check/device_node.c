// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "check/device_node.h"

#define PATH_SIZE 64

/* Returns 0 or an errno. */
static int try_to_open(char path[PATH_SIZE], const char *name)
{
	int fd;

	snprintf(path, PATH_SIZE, "/dev/infiniband/%s", name);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

/* The kernel makes each node there by itself, so none has been left out on purpose. */
static bool is_on_devtmpfs(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	struct stat folder, mounted;
	bool is_there = false;
	struct mntent *mount;

	while (mounts && !is_there && (mount = getmntent(mounts)))
		is_there = !strcmp(mount->mnt_type, "devtmpfs") &&
			   !strcmp(mount->mnt_dir, "/dev") && !stat("/dev/infiniband", &folder) &&
			   !stat("/dev", &mounted) && folder.st_dev == mounted.st_dev;
	if (mounts)
		endmntent(mounts);
	return is_there;
}

/* A cgroup refuses with EPERM, and a file's mode with EACCES. */
bool device_node_is_withheld(const char *name)
{
	int err = try_to_open((char[PATH_SIZE]){ 0 }, name);

	return (err == ENOENT && !is_on_devtmpfs()) || err == EPERM;
}

bool device_node_opens(struct checked_port *checked, enum level level, const char *name,
		       dev_t number)
{
	char path[PATH_SIZE];
	int err = try_to_open(path, name);
	struct stat status;

	if (!stat(path, &status) && (!S_ISCHR(status.st_mode) || status.st_rdev != number))
		cure(found(checked, level, "%s is not the kernel's device %u:%u.", path,
			   major(number), minor(number)),
		     "Make the node anew; restart a container that is older than the driver.");
	else if (err == ENOENT)
		cure(found(checked, level, "%s does not exist.", path),
		     "Pass the node into the container, or have udev make it.");
	else if (err)
		cure(found(checked, level, "Cannot open %s: %s.", path, strerror(err)),
		     "Check its mode, and which devices the cgroup allows.");
	else
		return true;
	return false;
}
