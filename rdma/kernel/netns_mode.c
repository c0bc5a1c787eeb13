// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "kernel/netns_mode.h"
#include "kernel/sysfs.h"
#include "uapi/rdma/nldev.h"

/*
 * A copy lies in the same folder of sysfs as its device. Listing that folder leaves out what
 * belongs to other namespaces, but its link count does not.
 */
static int has_hidden_folders(const char *path)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;
	struct stat status;
	nlink_t listed = 0;
	int err;

	if (!folder)
		return -errno;
	while ((entry = readdir(folder)))
		listed += entry->d_type == DT_DIR;
	err = fstat(dirfd(folder), &status) ? -errno : 0;
	closedir(folder);
	return err ?: status.st_nlink > listed;
}

int compat_devices_exist(struct kernel *kernel)
{
	int result;

	kernel_drop_caches(kernel);
	result = devices_read(kernel);
	for_each_device(device, kernel) {
		char path[PATH_MAX];

		snprintf(path, sizeof(path), SYSFS_DEVICE "..", device->name);
		result = result ?: has_hidden_folders(path);
	}
	return result;
}

int netns_mode_is_shared(struct kernel *kernel)
{
	struct attrs settings;

	return nldev_get(nldev_request(kernel, RDMA_NLDEV_CMD_SYS_GET), &settings) ?:
		       !!attrs_uint(&settings, RDMA_NLDEV_SYS_ATTR_NETNS_MODE);
}
