// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <glob.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/statistic/namespaces.h"
#include "kernel/netns_mode.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "scope/scope.h"
#include "sys/netns.h"
#include "sys/privilege.h"
#include "sys/process.h"

struct namespace
{
	struct namespaces *all;
	struct netns netns;
	struct kernel kernel;
	int err;
};

static size_t count_nodes(const struct kernel *kernel)
{
	struct verbs_node node;
	size_t count = 0;

	for_each_device(device, kernel)
		count += !verbs_node_of(device, &node);
	return count;
}

/* The socket would keep the namespace, and its devices, from going away. */
static void take_devices(void *context)
{
	struct namespace *namespace = context;

	namespace->err = devices_read(&namespace->kernel);
	for_each_device(device, &namespace->kernel)
	namespace->all->take(namespace->all, device);
	namespace->all->nodes_found += count_nodes(&namespace->kernel);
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

/* sysfs lists the nodes for verbs of every namespace's devices. */
static int check_all_found(size_t nodes_found)
{
	glob_t nodes = { 0 };
	size_t count = glob("/sys/class/infiniband_verbs/uverbs*", GLOB_NOSORT, NULL, &nodes) ?
			       0 :
			       nodes.gl_pathc;

	globfree(&nodes);
	if (count > nodes_found)
		return fail(
			"The namespace of %zu of the %zu devices has neither a name nor a process that can be seen from here.",
			count - nodes_found, count);
	if (!count && !sees_every_process())
		return fail(
			"The network namespaces of processes outside this PID namespace cannot be found.");
	return 0;
}

static int visit_all(struct namespaces *namespaces, struct kernel *own)
{
	int is_shared = netns_mode_is_shared(own);

	if (is_shared < 0)
		return nldev_fail(own, is_shared, NULL,
				  "ask whether namespaces share their devices");
	if (is_shared)
		return 0;
	if (!has_capability(CAP_SYS_ADMIN))
		return fail("Cannot enter the other network namespaces. This takes CAP_SYS_ADMIN; "
			    "run it as root.");
	namespaces->nodes_found = count_nodes(own);
	netns_for_each_other(visit, namespaces);
	return namespaces->has_failed ? 0 : check_all_found(namespaces->nodes_found);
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
