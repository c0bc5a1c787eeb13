// SPDX-License-Identifier: GPL-2.0-only
/* rdma system: settings of the whole subsystem. */
#include <errno.h>

#include "field.h"
#include "nldev/request.h"
#include "objects.h"
#include "print.h"

static const struct name netns_modes[] = { { 0, "exclusive" }, { 1, "shared" }, { 0 } };

/* A kernel that is too old to say does not have the feature. */
static bool off_if_absent(struct value *value __maybe_unused)
{
	return true;
}

static const struct field fields[] = {
	{ "netns", RDMA_NLDEV_SYS_ATTR_NETNS_MODE, &field_enum, .names = netns_modes,
	  .unnamed = "unknown" },
	{ "privileged-qkey", RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE, .type = &field_on_off },
	{ "monitor", RDMA_NLDEV_SYS_ATTR_MONITOR_MODE, &field_on_off, .get = off_if_absent },
	{ "copy-on-fork", RDMA_NLDEV_SYS_ATTR_COPY_ON_FORK, &field_on_off, .after = "",
	  .get = off_if_absent },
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

	if (args_end(args) || nldev_connect())
		return -1;
	err = nldev_get(nldev_request(RDMA_NLDEV_CMD_SYS_GET), &reply);
	if (err)
		return nldev_fail(err, NULL, "read the system settings");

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

static int set_mode(struct args *args, const char *name, unsigned int attr, int mode,
		    const struct name *cures)
{
	struct nlmsghdr *request = nldev_request(RDMA_NLDEV_CMD_SYS_SET);
	int err;

	if (mode < 0 || args_end(args) || nldev_connect())
		return -1;
	mnl_attr_put_u8(request, attr, mode);
	err = nldev_set(request);
	return err ? nldev_fail(err, cures, "set %s", name) : 0;
}

static int set_netns(struct args *args)
{
	static const char *const modes[] = { "exclusive", "shared" };
	static const struct name cures[] = {
		{ EBUSY, "Other network namespaces exist; remove them, or load ib_core with "
			 "netns_mode=0 (exclusive) or 1 (shared)." },
		{ 0 },
	};

	return set_mode(args, "netns", RDMA_NLDEV_SYS_ATTR_NETNS_MODE,
			args_choose(args, "netns mode", IN_FULL, modes), cures);
}

static int set_privileged_qkey(struct args *args)
{
	static const struct name cures[] = {
		{ EINVAL, "This kernel lacks the setting, which came with Linux 6.7." }, { 0 }
	};

	return set_mode(args, "privileged-qkey", RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE,
			args_on_off(args, "privileged-qkey"), cures);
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
