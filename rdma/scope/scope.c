// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "print/diag.h"
#include "print/print.h"
#include "scope/scope.h"

int devices_load(struct kernel *kernel)
{
	int err = devices_read(kernel);

	return err ? nldev_fail(kernel, err, NULL, "list the devices") : 0;
}

const struct device *scope_resolve(const struct scope *scope)
{
	const struct device *device = devices_find(scope->kernel, scope->word, scope->name_length);
	struct word_list known = { 0 };
	char prefix[128];

	if (device && scope->port <= device->port_count)
		return device;
	if (device) {
		notice("Wrong device name - %s. The last port of %s is %u.", scope->word,
		       device->name, device->port_count);
		return NULL;
	}

	snprintf(prefix, sizeof(prefix), "Wrong device name - %s. ", scope->word);
	if (tell_of_leaving_devices(scope->kernel, scope->word, scope->name_length, prefix))
		return NULL;
	for_each_device(other, scope->kernel)
		word_list_add(&known, other->name);
	if (known.length)
		notice("Wrong device name - %s. The devices are: %s.", scope->word, known.text);
	else
		notice("Wrong device name - %s. There are no RDMA devices here.", scope->word);
	return NULL;
}

bool scope_has_port(const struct scope *scope, uint32_t port)
{
	if (scope->portless_only)
		return !port;
	return !scope->port || scope->port == port;
}

bool scope_has_link(const struct scope *scope, const char *name, uint32_t port)
{
	return !scope->word ||
	       (strlen(name) == scope->name_length &&
		!memcmp(name, scope->word, scope->name_length) && scope_has_port(scope, port));
}

const struct device *scope_follow(const struct scope *scope, uint32_t index)
{
	return devices_find_index(scope->kernel, index) ?:
		       devices_find(scope->kernel, scope->word, scope->name_length);
}

static int walk(const struct scope *scope, bool by_port, visitor *visit, void *context)
{
	struct target target = { .scope = scope, .context = context };
	const struct device *named = NULL;
	int result = 0;

	if (scope->word) {
		named = scope_resolve(scope);
		if (!named)
			return -1;
	}

	for_each_device(device, scope->kernel) {
		uint32_t last = by_port ? device->port_count : 0;

		if (named && named != device)
			continue;
		target.device = device;
		for (uint64_t port = by_port; port <= last; port++) {
			int outcome;

			if (by_port && !scope_has_port(scope, port))
				continue;
			target.port = port;
			outcome = visit(&target);
			if (outcome == VISIT_GIVE_UP || out_error())
				return -1;
			result |= outcome;
		}
	}
	return result;
}

/* In a batch, reading all the devices for each line would cost more than the commands do. */
static int load(const struct scope *scope)
{
	if (scope->word && devices_confirm(scope->kernel, scope->word, scope->name_length))
		return 0;
	return devices_load(scope->kernel);
}

static int list(const struct scope *scope, bool by_port, visitor *visit, void *context)
{
	int result;

	if (load(scope))
		return -1;
	print_list_begin();
	result = walk(scope, by_port, visit, context);
	print_list_end();
	return result;
}

int scope_visit_devices(const struct scope *scope, visitor *visit, void *context)
{
	return load(scope) ?: walk(scope, false, visit, context);
}

int scope_visit_ports(const struct scope *scope, visitor *visit, void *context)
{
	return load(scope) ?: walk(scope, true, visit, context);
}

int scope_each_device(const struct scope *scope, visitor *visit, void *context)
{
	return list(scope, false, visit, context);
}

int scope_each_port(const struct scope *scope, visitor *visit, void *context)
{
	return list(scope, true, visit, context);
}

struct nlmsghdr *target_request(const struct target *target, unsigned int command)
{
	return device_request(target->device, target->port, command);
}

int target_fail(const struct target *target, int err, const struct name *cures, const char *action)
{
	static const struct name gone[] = { { EINVAL, "The device has just been removed." },
					    { 0 } };

	/* A kernel that gave a reason had found the device. */
	if (err == -EINVAL && !*target->device->kernel->socket.reason &&
	    device_is_gone(target->device)) {
		if (!target->scope->word)
			return 0;
		cures = gone;
	}
	if (target->port)
		return nldev_fail(target->device->kernel, err, cures, "%s %s/%u", action,
				  target->device->name, target->port);
	return nldev_fail(target->device->kernel, err, cures, "%s %s", action,
			  target->device->name);
}
