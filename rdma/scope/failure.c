// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "kernel/holders.h"
#include "print/diag.h"
#include "scope/failure.h"
#include "sys/privilege.h"

int nldev_fail(const struct kernel *kernel, int err, const struct name *cures, const char *action,
	       ...)
{
	const struct name common_cures[] = {
		{ EPERM,
		  has_capability(CAP_NET_ADMIN) ? NULL :
		  geteuid()			? "This takes CAP_NET_ADMIN; run it as root." :
			      "This takes the host's CAP_NET_ADMIN, which this process lacks." },
		{ ESTALE, "They changed so fast that the kernel skipped some; try again." },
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
int port_fail_if_partial(const struct port *port, const struct device *device, uint32_t number)
{
	if (!port->sysfs_error)
		return 0;
	return fail("Cannot read " SYSFS_PORT
		    ": %s. What only sysfs tells of the port is left out.",
		    device->name, number, strerror(-port->sysfs_error));
}

struct leaving_report {
	const char *name;
	size_t length;
	const char *prefix;
	size_t count;
};

/* Without holders it could also be a sysfs that was mounted in another network namespace. */
static void tell_of_leaving(const char *name, const struct word_list *holders, void *context)
{
	struct leaving_report *report = context;

	if (report->name &&
	    (strncmp(name, report->name, report->length) != 0 || name[report->length]))
		return;
	if (holders->length)
		notice("%s%s is being removed, which waits for %s to close it.", report->prefix,
		       name, holders->text);
	else if (report->name)
		notice("%sOnly sysfs shows %s, as it does while a device is added or removed, or if it was mounted in another network namespace.",
		       report->prefix, name);
	report->count += holders->length || report->name;
}

size_t tell_of_leaving_devices(struct kernel *kernel, const char *name, size_t length,
			       const char *prefix)
{
	struct leaving_report report = { name, length, prefix, 0 };

	leaving_devices_each(kernel, tell_of_leaving, &report);
	return report.count;
}
