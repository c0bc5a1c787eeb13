// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/statistic/namespaces.h"
#include "kernel/schema.h"
#include "out/diag.h"
#include "sys/netns.h"
#include "sys/privilege.h"
#include "table/failure.h"

struct namespace
{
	struct namespaces *all;
	struct netns netns;
	struct kernel kernel;
	int err;
};

/* The socket would keep the namespace, and its devices, from going away. */
static void take_devices(void *context)
{
	struct namespace *namespace = context;

	namespace->err = devices_read(&namespace->kernel);
	for_each_device(device, &namespace->kernel)
	namespace->all->take(namespace->all, device);
	netlink_close(&namespace->kernel.socket);
}

static void visit(const struct netns *netns, void *context)
{
	struct namespaces *namespaces = context;
	struct namespace *namespace = zeroed(sizeof(*namespace));
	int err;

	*append(namespaces->list, namespaces->count) = namespace;
	namespace->all = namespaces;
	namespace->netns = *netns;
	namespace->kernel.netns = namespace->netns.name;
	err = netns_run_in(netns, take_devices, namespace);
	/* Its last process may have ended since it was found. */
	err = err == -ENOENT ? 0 : err ?: namespace->err;
	if (err) {
		notice("Cannot list the devices in network namespace %s: %s.", netns->name,
		       strerror(-err));
		namespaces->has_failed = true;
	}
}

static int visit_all(struct namespaces *namespaces, struct kernel *own)
{
	struct attrs reply;
	int err = nldev_get(nldev_request(own, RDMA_NLDEV_CMD_SYS_GET), &reply);

	if (err)
		return nldev_fail(own, err, NULL, "ask whether namespaces share their devices");
	if (attrs_uint(&reply, RDMA_NLDEV_SYS_ATTR_NETNS_MODE))
		return 0;
	if (!has_capability(CAP_SYS_ADMIN))
		return fail("Cannot enter the other network namespaces. This takes CAP_SYS_ADMIN; "
			    "run it as root.");
	netns_for_each_other(visit, namespaces);
	return 0;
}

void namespaces_visit(struct namespaces *namespaces, struct kernel *own)
{
	if (visit_all(namespaces, own))
		namespaces->has_failed = true;
}

void namespaces_free(struct namespaces *namespaces)
{
	for (size_t i = 0; i < namespaces->count; i++) {
		kernel_drop_caches(&namespaces->list[i]->kernel);
		free(namespaces->list[i]);
	}
	free(namespaces->list);
}
