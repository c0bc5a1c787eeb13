// SPDX-License-Identifier: GPL-2.0-only
/* rdma link add. */
#include <errno.h>
#include <glob.h>
#include <net/if.h>
#include <stdio.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/link/link.h"
#include "kernel/schema.h"
#include "scope/scope.h"
#include "sys/privilege.h"
#include "sys/textfile.h"

/* Sets @parent, to "" if it is in another namespace. */
static bool is_vlan(const char *netdev, char parent[IFNAMSIZ])
{
	char text[256];
	glob_t found;

	textfile_read(text, sizeof(text), "/sys/class/net/%s/uevent", netdev);
	if (!strstr(text, "DEVTYPE=vlan"))
		return false;
	snprintf(text, sizeof(text), "/sys/class/net/%s/lower_*", netdev);
	parent[0] = '\0';
	if (!glob(text, 0, NULL, &found))
		snprintf(parent, IFNAMSIZ, "%s",
			 strstr(found.gl_pathv[0], "/lower_") + strlen("/lower_"));
	globfree(&found);
	return true;
}

static int explain(struct kernel *kernel, int err, const char *name, const char *type,
		   const char *netdev)
{
	struct name cures[] = { { -err, NULL }, { 0 } };
	char text[128], parent[IFNAMSIZ];

	snprintf(text, sizeof(text), "/sys/module/%s%s", strcmp(type, "rxe") ? "" : "rdma_", type);
	if (err == -ENODEV && !if_nametoindex(netdev)) {
		cures[0].text = "There is no such network interface; 'ip link' lists them.";
	} else if (err == -EINVAL && strchr(name, '%')) {
		cures[0].text = "The name may not hold a '%'.";
	} else if (err == -EINVAL && !access("/sys/module", F_OK) && access(text, F_OK)) {
		cures[0].text =
			"No module for that type is loaded, or could be; the types are rxe and siw.";
	} else if (err == -EEXIST) {
		cures[0].text = "The network interface has such a link already.";
	} else if (err == -ENFILE) {
		cures[0].text = "Another device has that name.";
	} else if (err == -EPERM && has_capability(CAP_NET_ADMIN) && is_vlan(netdev, parent)) {
		snprintf(text, sizeof(text),
			 "%s refuses VLANs; use the parent%s%s, whose link serves them too.", type,
			 *parent ? " " : "", parent);
		cures[0].text = text;
	}
	return nldev_fail(kernel, err, cures, "add %s of type %s on %s", name, type, netdev);
}

static int send_new_link(struct kernel *kernel, const char *name, const char *type,
			 const char *netdev)
{
	struct nlmsghdr *request = nldev_request(kernel, RDMA_NLDEV_CMD_NEWLINK);
	int err;

	mnl_attr_put_strz(request, ATTR(DEV_NAME), name);
	mnl_attr_put_strz(request, ATTR(LINK_TYPE), type);
	mnl_attr_put_strz(request, ATTR(NDEV_NAME), netdev);
	err = nldev_set(request);
	return err ? explain(kernel, err, name, type, netdev) : 0;
}

int link_add(struct args *args)
{
	const char *name, *type, *netdev;

	name = args_name(args, "the new link's name", DEVICE_NAME_SIZE);
	if (!name || args_expect(args, "type"))
		return -1;
	type = args_name(args, "a link type", IFNAMSIZ);
	if (!type || args_expect(args, "netdev"))
		return -1;
	netdev = args_name(args, "a network interface", IFNAMSIZ);
	if (!netdev || args_end(args))
		return -1;
	return send_new_link(args->context, name, type, netdev);
}
