// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/memory.h"
#include "check/check.h"
#include "kernel/netdev.h"
#include "kernel/schema.h"

#define CHECK_ROW(name) { #name, &name##_check },

static const struct {
	const char *name;
	const struct check *check;
} checks[] = { CHECKS(CHECK_ROW) };

struct finding *found(const struct checked_port *checked, enum level level, const char *cause, ...)
{
	struct finding *finding = append(checked->report->findings, checked->report->count);
	va_list values;

	*finding = (struct finding){ .check = checked->check, .level = level, .gid_index = -1 };
	va_start(values, cause);
	vsnprintf(finding->cause, sizeof(finding->cause), cause, values);
	va_end(values);
	return finding;
}

void cure(struct finding *finding, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	vsnprintf(finding->cure, sizeof(finding->cure), format, values);
	va_end(values);
}

bool node_opens(const struct checked_port *checked, const char *name, dev_t number)
{
	struct stat status;
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/dev/infiniband/%s", name);
	if (!stat(path, &status) && (!S_ISCHR(status.st_mode) || status.st_rdev != number)) {
		cure(found(checked, LEVEL_FAIL, "%s is not the kernel's device %u:%u.", path,
			   major(number), minor(number)),
		     "Make the node anew; restart a container that is older than the driver.");
		return false;
	}
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd >= 0)
		close(fd);
	else if (errno == ENOENT)
		cure(found(checked, LEVEL_FAIL, "%s does not exist.", path),
		     "Pass the node into the container, or have udev make it.");
	else
		cure(found(checked, LEVEL_FAIL, "Cannot open %s: %s.", path, strerror(errno)),
		     "Check its mode, and which devices the cgroup allows.");
	return fd >= 0;
}

/* Jobs use neither a representor nor a sub-device for management. */
static bool is_for_jobs(const struct target *target, const struct port *port)
{
	struct attrs attrs;

	nldev_parse(&attrs, target->device->message);
	if (attrs_get(&attrs, ATTR(DEV_TYPE)) && !target->scope->word)
		return false;
	return target->scope->port || target->port == 1 ||
	       !netdev_is_representor(port_netdev(port) ?: "");
}

static void run_checks(const struct target *target, const struct port *port, int err)
{
	struct checked_node *node = target->context;
	struct checked_port checked = { target->device, port, append(node->reports, node->count),
					checks[0].name };

	*checked.report = (struct report){ .device_index = target->device->index,
					   .port = target->port };
	snprintf(checked.report->device_name, DEVICE_NAME_SIZE, "%s", target->device->name);
	if (err)
		cure(found(&checked, LEVEL_FAIL, "The kernel cannot query the port: %s.",
			   strerror(-err)),
		     "Look for the driver's messages in the kernel's log.");
	for (size_t i = 0; i < ARRAY_SIZE(checks) && !err; i++) {
		checked.check = checks[i].name;
		if (checks[i].check->of_port && (!checks[i].check->needs_link || port_is_up(port)))
			checks[i].check->of_port(&checked);
	}
}

static int check_port(const struct target *target)
{
	struct port port;
	int err = port_read(&port, target->device, target->port, PORT_AS_OPENED, NULL);

	if (err || is_for_jobs(target, &port))
		run_checks(target, &port, err);
	port_free(&port);
	return 0;
}

int check_ports(struct checked_node *node)
{
	return scope_visit_ports(node->scope, check_port, node);
}

void check_node(struct checked_node *node)
{
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		node->check = checks[i].name;
		if (checks[i].check->of_node)
			checks[i].check->of_node(node);
	}
}

size_t count_failing_ports(const struct checked_node *node)
{
	size_t failing = 0;

	for (size_t i = 0; i < node->count; i++) {
		bool fails = false;

		for (size_t j = 0; j < node->reports[i].count; j++)
			fails |= node->reports[i].findings[j].level == LEVEL_FAIL;
		failing += fails;
	}
	return failing;
}

void free_reports(struct checked_node *node)
{
	while (node->count)
		free(node->reports[--node->count].findings);
	free(node->reports);
	node->reports = NULL;
}
