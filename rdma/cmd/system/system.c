// SPDX-License-Identifier: GPL-2.0-only
/* rdma system: settings of the whole subsystem. */
#include <errno.h>
#include <stdio.h>

#include "cmd/commands.h"
#include "kernel/fixes.h"
#include "kernel/netns_mode.h"
#include "print/print.h"
#include "scope/scope.h"
#include "sys/loop.h"
#include "sys/netns.h"
#include "sys/privilege.h"
#include "table/field.h"
#include "uapi/rdma/nldev.h"

#define EXCLUSIVE 0

/* For the kernel to finish removing a namespace. */
#define REMOVAL_TIMEOUT_NS (10 * NS_PER_SECOND)
#define POLL_INTERVAL_NS (NS_PER_SECOND / 20)

static const struct name netns_modes[] = { { EXCLUSIVE, "exclusive" }, { 1, "shared" }, { 0 } };

/* A kernel that is too old to tell of a feature does not have it. */
static const struct field fields[] = {
	{ "netns", RDMA_NLDEV_SYS_ATTR_NETNS_MODE, &field_enum, .names = netns_modes,
	  .unnamed = "unknown" },
	{ "privileged-qkey", RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE, .type = &field_on_off },
	{ "monitor", RDMA_NLDEV_SYS_ATTR_MONITOR_MODE, &field_on_off, .get = field_always },
	{ "copy-on-fork", RDMA_NLDEV_SYS_ATTR_COPY_ON_FORK, &field_on_off, .after = "",
	  .get = field_always },
	{ 0 },
};

static int help(struct args *args __maybe_unused)
{
	return print_usage("Usage: @ system show [ netns | privileged-qkey | monitor ]\n"
			   "       @ system set netns { shared | exclusive }\n"
			   "       @ system set privileged-qkey { on | off }\n");
}

static int show_all(struct args *args)
{
	struct attrs reply;
	int err;

	if (args_end(args))
		return -1;
	err = nldev_get(nldev_request(args->context, RDMA_NLDEV_CMD_SYS_GET), &reply);
	if (err)
		return nldev_fail(args->context, err, NULL, "read the system settings");

	print_list_begin();
	print_row_begin();
	fields_print(fields, &(struct row){ .attrs = &reply });
	if (print_style.json)
		print_row_end();
	else
		print_row_end_soft();
	print_list_end();
	return 0;
}

static int show(struct args *args)
{
	static const struct command words[] = {
		{ "netns", show_all },
		{ "privileged-qkey", show_all },
		{ "monitor", show_all },
	};

	return args_dispatch(args, "parameter", words, show_all);
}

static int set_mode(struct kernel *kernel, unsigned int attr, int mode)
{
	struct nlmsghdr *request = nldev_request(kernel, RDMA_NLDEV_CMD_SYS_SET);

	mnl_attr_put_u8(request, attr, mode);
	return nldev_set(request);
}

static int explain_netns(struct kernel *kernel, int err)
{
	struct word_list others = { 0 };
	char cure[sizeof(others.text) + 256];
	const struct name cures[] = { { EBUSY, cure }, { 0 } };

	if (err == -EBUSY)
		netns_list_others(&others);
	snprintf(cure, sizeof(cure),
		 "Other network namespaces exist: %s. Remove them, or load ib_core with "
		 "netns_mode=0 (exclusive) or 1 (shared).",
		 others.length ? others.text : "none that has a name or a process here");
	return nldev_fail(kernel, err, cures, "set netns");
}

static bool has_other_namespaces(void)
{
	struct word_list others = { 0 };

	netns_list_others(&others);
	return others.length;
}

/*
 * An unpatched kernel allows the change as soon as it has begun to remove the last other
 * namespace, and then uses that after it is freed. So it is not asked while one is left.
 */
static int wait_until_safe(struct kernel *kernel)
{
	struct loop loop = { .deadline_ns = clock_ns(CLOCK_MONOTONIC) + REMOVAL_TIMEOUT_NS };
	int result = has_capability(CAP_NET_ADMIN) ? kernel_fixes(kernel) : FIXES_CRASHES;

	if (result != FIXES_NONE)
		return MIN(result, 0);
	result = netns_mode_is_shared(kernel);
	if (result <= 0)
		return result;
	loop_begin(&loop, false);
	do
		result = compat_devices_exist(kernel);
	while (result > 0 && !has_other_namespaces() &&
	       loop_sleep(&loop, clock_ns(CLOCK_MONOTONIC) + POLL_INTERVAL_NS));
	loop_end(&loop);
	return result > 0 ? -EBUSY : result;
}

static int set_netns(struct args *args)
{
	static const char *const modes[] = { "exclusive", "shared" };
	int mode = args_choose(args, "netns mode", IN_FULL, modes), err;

	if (mode < 0 || args_end(args))
		return -1;
	err = mode == EXCLUSIVE ? wait_until_safe(args->context) : 0;
	if (err && err != -EBUSY)
		return nldev_fail(args->context, err, NULL,
				  "tell from netlink and sysfs whether another namespace is left");
	err = err ?: set_mode(args->context, RDMA_NLDEV_SYS_ATTR_NETNS_MODE, mode);
	return err ? explain_netns(args->context, err) : 0;
}

static int explain_privileged_qkey(struct kernel *kernel, int err)
{
	static const struct name cures[] = {
		{ EINVAL, "This kernel lacks the setting, which came with Linux 6.7." }, { 0 }
	};
	struct attrs settings;
	bool is_lacking = err == -EINVAL &&
			  !nldev_get(nldev_request(kernel, RDMA_NLDEV_CMD_SYS_GET), &settings) &&
			  !attrs_get(&settings, RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE);

	return nldev_fail(kernel, err, is_lacking ? cures : NULL, "set privileged-qkey");
}

static int set_privileged_qkey(struct args *args)
{
	int mode = args_on_off(args, "privileged-qkey"), err;

	if (mode < 0 || args_end(args))
		return -1;
	err = set_mode(args->context, RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE, mode);
	return err ? explain_privileged_qkey(args->context, err) : 0;
}

static int set(struct args *args)
{
	static const struct command settings[] = {
		{ "help", help },
		{ "netns", set_netns },
		{ "privileged-qkey", set_privileged_qkey },
	};

	return args_dispatch(args, "parameter", settings, help);
}

int system_command(struct args *args)
{
	static const struct command commands[] = {
		{ "show", show },
		{ "set", set },
		{ "help", help },
	};

	return args_dispatch(args, "system command", commands, show);
}
