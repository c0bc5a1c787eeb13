// SPDX-License-Identifier: GPL-2.0-only
/*
 * rdma dev set. The kernel applies one setting per request and drops the rest,
 * so each gets its own, and a failure takes back those before it.
 */
#include <errno.h>
#include <unistd.h>

#include "cli/keywords.h"
#include "cmd/commands.h"
#include "cmd/dev/dev.h"
#include "kernel/netns_mode.h"
#include "kernel/schema.h"
#include "scope/words.h"

/* What to change: NULL and -1 leave things alone. */
struct settings {
	const char *name;
	int netns_fd;
	int moderation;
};

static int parse_name(void *context, struct args *args)
{
	struct settings *settings = context;

	settings->name = args_name(args, "the device's new name", DEVICE_NAME_SIZE);
	return settings->name ? 0 : -1;
}

static int parse_netns(void *context, struct args *args)
{
	const char *word = args_value(args, "a network namespace");
	struct settings *settings = context;

	settings->netns_fd = word ? open_netns(word) : -1;
	return settings->netns_fd < 0 ? -1 : 0;
}

/* Unlike other switches this one can be abbreviated, and "o" is on. */
static int parse_moderation(void *context, struct args *args)
{
	struct settings *settings = context;

	if (args_accept(args, "on"))
		settings->moderation = true;
	else
		settings->moderation = args_accept(args, "off") ?
					       false :
					       args_on_off(args, "adaptive-moderation");
	return settings->moderation < 0 ? -1 : 0;
}

static int parse_settings(struct args *args, struct settings *settings)
{
	static const struct keyword keywords[] = {
		{ "name", .parse = parse_name },
		{ "netns", .parse = parse_netns },
		{ "adaptive-moderation", .parse = parse_moderation },
	};

	/* With no word left, this says which may follow. */
	return args->count ? args_keywords(args, keywords, settings) :
			     args_choose(args, "parameter", ABBREVIATED, keywords);
}

static int send_moderation(const struct target *target, bool on)
{
	struct nlmsghdr *request = target_request(target, RDMA_NLDEV_CMD_SET);

	mnl_attr_put_u8(request, ATTR(DEV_DIM), on);
	return nldev_set(request);
}

static int send_name(const struct target *target, const char *name)
{
	struct nlmsghdr *request = target_request(target, RDMA_NLDEV_CMD_SET);

	mnl_attr_put_strz(request, ATTR(DEV_NAME), name);
	return nldev_set(request);
}

static int send_move(const struct target *target, int netns_fd, const char *name)
{
	struct nlmsghdr *request = target_request(target, RDMA_NLDEV_CMD_SET);

	mnl_attr_put_u32(request, RDMA_NLDEV_NET_NS_FD, netns_fd);
	if (name)
		mnl_attr_put_strz(request, ATTR(DEV_NAME), name);
	return nldev_set(request);
}

/*
 * Before Linux 7.3 a request with a name and a namespace only renames. Asking
 * for the present name in a namespace that cannot exist changes nothing on
 * either kind of kernel, and only the newer one objects.
 */
static bool kernel_renames_while_moving(const struct target *target)
{
	return send_move(target, -1, target->device->name) == -EBADF;
}

static int rename_device(const struct target *target, const char *name)
{
	static const struct name cures[] = { { EEXIST, "Another device has that name." }, { 0 } };
	int err = send_name(target, name);

	return err ? target_fail(target, err, cures, "rename") : 0;
}

/* The kernel gives one error for two causes. */
static const char *why_unmovable(struct kernel *kernel)
{
	int is_shared = netns_mode_is_shared(kernel);

	if (is_shared < 0)
		return NULL;
	if (is_shared)
		return "In shared mode every namespace has the device already; moving it takes "
		       "'system set netns exclusive'.";
	return "Its driver cannot disassociate the device's users, which a move requires.";
}

static int move_device(const struct target *target, int netns_fd, const char *name)
{
	int err = send_move(target, netns_fd, name);
	const struct name cures[] = {
		{ EOPNOTSUPP, err == -EOPNOTSUPP ? why_unmovable(target->device->kernel) : NULL },
		{ 0 },
	};

	return err ? target_fail(target, err, cures, "move") : 0;
}

static int rename_and_move(const struct target *target, const struct settings *settings)
{
	const char *name = settings->name;

	if (settings->netns_fd < 0)
		return name ? rename_device(target, name) : 0;
	if (!name || kernel_renames_while_moving(target))
		return move_device(target, settings->netns_fd, name);

	if (rename_device(target, name))
		return -1;
	if (!move_device(target, settings->netns_fd, NULL))
		return 0;
	rename_device(target, target->device->name);
	return -1;
}

static int set_moderation(const struct target *target, bool on)
{
	int err = send_moderation(target, on);

	return err ? target_fail(target, err, NULL, "set adaptive moderation on") : 0;
}

/* The move comes last, because the device is out of reach after it. */
static int apply(const struct target *target)
{
	const struct settings *settings = target->context;
	struct attrs before;

	if (settings->moderation >= 0 && set_moderation(target, settings->moderation))
		return -1;
	if (!rename_and_move(target, settings))
		return 0;

	nldev_parse(&before, target->device->message);
	if (settings->moderation >= 0)
		set_moderation(target, attrs_uint(&before, ATTR(DEV_DIM)));
	return -1;
}

int dev_set(struct args *args)
{
	struct settings settings = { .netns_fd = -1, .moderation = -1 };
	struct scope scope;
	int result = -1;

	if (!scope_parse_device(&scope, args) && !parse_settings(args, &settings))
		result = scope_each_device(&scope, apply, &settings);
	if (settings.netns_fd >= 0)
		close(settings.netns_fd);
	return result;
}
