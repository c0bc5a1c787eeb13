// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "out/diag.h"
#include "table/failure.h"

int nldev_fail(const struct kernel *kernel, int err, const struct name *cures, const char *action,
	       ...)
{
	static const struct name common_cures[] = {
		{ EPERM, "This takes CAP_NET_ADMIN; run it as root." },
		{ EBADMSG, "The kernel's reply is malformed." },
		{ 0 },
	};
	const char *cure = cures ? name_of(cures, -err) : NULL;
	const char *reason = kernel->socket.reason;
	char text[256];
	va_list values;

	if (kernel->cannot_connect && err == -EPROTONOSUPPORT)
		return fail("Failed to open NETLINK_RDMA socket: this kernel has no RDMA support "
			    "loaded. Run 'modprobe ib_core', or load the adapter's driver.");
	if (kernel->cannot_connect)
		return fail("Failed to open NETLINK_RDMA socket: %s.", strerror(-err));

	va_start(values, action);
	vsnprintf(text, sizeof(text), action, values);
	va_end(values);

	cure = cure ?: name_of(common_cures, -err);
	/* Scripts look for iproute2's "error: STRERROR". */
	return fail("error: %s: cannot %s.%s%s%s%s%s", strerror(-err), text,
		    *reason ? " The kernel says: " : "", reason, *reason ? "." : "",
		    cure ? " " : "", cure ?: "");
}
static bool target_vanished(const struct target *target, int err)
{
	/* A kernel that gave a reason had found the device. */
	return err == -EINVAL && !target->scope->word && !*target->device->kernel->socket.reason &&
	       device_is_gone(target->device);
}

int target_fail(const struct target *target, int err, const struct name *cures, const char *action)
{
	if (target_vanished(target, err))
		return 0;
	if (target->port)
		return nldev_fail(target->device->kernel, err, cures, "%s %s/%u", action,
				  target->device->name, target->port);
	return nldev_fail(target->device->kernel, err, cures, "%s %s", action,
			  target->device->name);
}
