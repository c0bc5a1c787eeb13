// SPDX-License-Identifier: GPL-2.0-only
/* Whether this process can use the connection manager. */
#include <errno.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "check/device_node.h"
#include "sys/textfile.h"

/* sysfs is read because asking netlink for the node would load the module. */
static void check_rdma_cm(struct checked_port *checked)
{
	char text[32], *minor;
	int err = textfile_read(text, sizeof(text), "/sys/class/misc/rdma_cm/dev");
	unsigned int major = strtoul(text, &minor, 10);

	if (err && access("/sys/class/misc", F_OK))
		found(checked, LEVEL_UNCHECKED, "Cannot read /sys/class/misc: %s.",
		      strerror(errno));
	else if (err || *minor != ':')
		cure(found(checked, LEVEL_WARNING,
			   "rdma_ucm is not loaded, so there is no /dev/infiniband/rdma_cm."),
		     "Run 'modprobe rdma_ucm' if jobs connect through librdmacm.");
	else if (device_node_is_withheld("rdma_cm"))
		found(checked, LEVEL_OK,
		      "/dev/infiniband/rdma_cm is not given to this process. NCCL and UCX do without it.")
			->is_news = true;
	else if (device_node_opens(checked, LEVEL_WARNING, "rdma_cm",
				   makedev(major, strtoul(minor + 1, NULL, 10))))
		found(checked, LEVEL_OK, "/dev/infiniband/rdma_cm opens.");
}

const struct check rdma_cm_check = { .of_port = check_rdma_cm };
