// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>

#include "cli/completion.h"
#include "out/diag.h"
#include "cli/number.h"
#include "out/output.h"
#include "out/print.h"
#include "table/scope.h"

void scope_offer(const struct args *args, bool with_ports)
{
	const struct devices *devices = args_wants_offers(args) ? devices_get() : NULL;
	char link[DEVICE_NAME_SIZE + sizeof("/4294967295")];
	const struct device *device;

	if (!devices)
		return;
	for_each_device(device, devices) {
		if (!with_ports)
			completion_offer(device->name);
		for (uint32_t port = 0; with_ports && port < device->port_count; port++) {
			snprintf(link, sizeof(link), "%s/%u", device->name, port + 1);
			completion_offer(link);
		}
	}
}

static const char *next_name(struct args *args, bool with_ports)
{
	scope_offer(args, with_ports);
	return args_value(args, with_ports ? "a link, as DEV/PORT" : "a device name");
}

int scope_parse_device(struct scope *scope, struct args *args)
{
	const char *word = next_name(args, false);

	if (!word)
		return -1;
	if (strchr(word, '/'))
		return fail("Wrong device name - %s. Name the device without a port.", word);
	*scope = (struct scope){ .word = word, .name_length = strlen(word) };
	return 0;
}

int scope_parse_link(struct scope *scope, struct args *args, enum link_form form)
{
	const char *word = next_name(args, true);
	const char *port;
	uint64_t number;

	if (!word)
		return -1;
	*scope = (struct scope){ .word = word, .name_length = strcspn(word, "/") };
	port = word + scope->name_length;
	port += *port == '/';

	if (!*port && form != LINK_ONE_PORT)
		return 0;
	if (!strcmp(port, "-") && form == LINK_ANY) {
		scope->portless_only = true;
		return 0;
	}
	if (!*port || !strcmp(port, "-"))
		return fail("Wrong device name - %s. Name a port, as in %.*s/1.", word,
			    (int)scope->name_length, word);
	if (number_parse(port, "Wrong device name: the port", 1, UINT32_MAX, &number))
		return -1;
	scope->port = number;
	return 0;
}

const struct device *scope_find(const struct scope *scope, const struct devices *devices)
{
	const struct device *device;

	for_each_device(device, devices)
		if (!strncmp(device->name, scope->word, scope->name_length) &&
		    !device->name[scope->name_length])
			return device;
	return NULL;
}

const struct device *scope_resolve(const struct scope *scope, const struct devices *devices)
{
	const struct device *device = scope_find(scope, devices);
	struct word_list known = { 0 };

	if (device && scope->port <= device->port_count)
		return device;
	if (device) {
		notice("Wrong device name - %s. The last port of %s is %u.", scope->word,
		       device->name, device->port_count);
		return NULL;
	}

	for_each_device(device, devices)
		word_list_add(&known, device->name);
	if (devices->count)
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

static int walk(const struct scope *scope, const struct devices *devices, bool by_port,
		visitor *visit, void *context)
{
	struct target target = { .scope = scope, .context = context };
	const struct device *named = NULL;
	int result = 0;

	if (scope->word) {
		named = scope_resolve(scope, devices);
		if (!named)
			return -1;
	}

	for_each_device(target.device, devices) {
		uint32_t last = by_port ? target.device->port_count : 0;

		if (named && named != target.device)
			continue;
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

static int list(const struct scope *scope, bool by_port, visitor *visit, void *context)
{
	const struct devices *devices = devices_get();
	int result;

	if (!devices)
		return -1;
	print_list_begin();
	result = walk(scope, devices, by_port, visit, context);
	print_list_end();
	return result;
}

int scope_visit_devices(const struct scope *scope, visitor *visit, void *context)
{
	const struct devices *devices = devices_get();

	return devices ? walk(scope, devices, false, visit, context) : -1;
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

bool target_vanished(const struct target *target, int err)
{
	/* A kernel that gave a reason had found the device. */
	return err == -EINVAL && !target->scope->word && !*nldev_reason() &&
	       device_is_gone(target->device);
}

int target_fail(const struct target *target, int err, const struct name *cures, const char *action)
{
	if (target_vanished(target, err))
		return 0;
	if (target->port)
		return nldev_fail(err, cures, "%s %s/%u", action, target->device->name,
				  target->port);
	return nldev_fail(err, cures, "%s %s", action, target->device->name);
}
