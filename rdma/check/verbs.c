// SPDX-License-Identifier: GPL-2.0-only
/* Whether this process can open the device. */
#include <errno.h>
#include <unistd.h>

#include "check/device_node.h"
#include "kernel/verbs.h"

static void check_provider(struct checked_port *checked, const struct verbs_node *node)
{
	const char *reason;
	struct ibv_context *context = verbs_open(checked->device, &reason);

	if (context)
		found(checked, LEVEL_OK, "libibverbs opens the device, through %s.", node->name);
	else if (!HAS_VERBS)
		found(checked, LEVEL_UNCHECKED,
		      "Neither the provider nor a registration was tried: %s.", reason);
	else
		cure(found(checked, LEVEL_FAIL, "Cannot open the device: %s.", reason),
		     "Check that libibverbs and the driver's provider are installed.");
	if (context)
		verbs.close_device(context);
}

static void check_verbs(struct checked_port *checked)
{
	struct verbs_node node;
	int err = verbs_node_of(checked->device, &node);

	if (err && err != -ENOENT && err != -EOPNOTSUPP)
		cure(found(checked, LEVEL_FAIL, "The kernel does not name its node: %s.",
			   strerror(-err)),
		     READ_THE_LOG);
	else if (err && access("/sys/class/infiniband_verbs", F_OK))
		cure(found(checked, LEVEL_FAIL, "The kernel offers no verbs to programs."),
		     "Run 'modprobe ib_uverbs'.");
	else if (err)
		cure(found(checked, LEVEL_WARNING, "Its driver offers no verbs to programs."),
		     "Use it only for the kernel's clients and for management.");
	else if (device_node_opens(checked, LEVEL_FAIL, node.name, node.number))
		check_provider(checked, &node);
}

const struct check verbs_check = { .of_port = check_verbs };
