// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "kernel/fixes.h"
#include "uapi/rdma/mad_snoop.h"

static int take_revision(const struct nlmsghdr *message, void *revision)
{
	const struct nlattr *attr = attr_find(message, 0, RDMA_MAD_SNOOP_ATTR_REVISION);

	if (attr)
		*(int *)revision = (int)MIN(attr_uint(attr), INT32_MAX);
	return 0;
}

int kernel_fixes(struct kernel *kernel)
{
	int revision = FIXES_NONE;
	int err = nldev_talk(nldev_request(kernel, RDMA_MAD_SNOOP_CMD_VERSION), take_revision,
			     &revision);

	return err == -EINVAL || err == -EOPNOTSUPP ? FIXES_NONE : err ?: revision;
}
