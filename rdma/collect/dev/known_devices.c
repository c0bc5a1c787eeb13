// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/dev/known_devices.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "scope/scope.h"

struct device_change change_from_attrs(unsigned int type, const struct attrs *attrs)
{
	struct device_change change = {
		.type = type,
		.has_device = attrs_get(attrs, ATTR(DEV_INDEX)),
		.device_index = attrs_uint(attrs, ATTR(DEV_INDEX)),
		.port = attrs_uint(attrs, ATTR(PORT_INDEX)),
		.netdev_index = attrs_uint(attrs, ATTR(NDEV_INDEX)),
	};

	snprintf(change.device_name, sizeof(change.device_name), "%s",
		 attr_string(attrs_get(attrs, ATTR(DEV_NAME))));
	snprintf(change.netdev_name, sizeof(change.netdev_name), "%s",
		 attr_string(attrs_get(attrs, ATTR(NDEV_NAME))));
	return change;
}

static struct device_change *find(const struct known_devices *known,
				  const struct device_change *change)
{
	for (size_t i = 0; i < known->count; i++)
		if (known->entries[i].device_index == change->device_index &&
		    known->entries[i].port == change->port)
			return &known->entries[i];
	return NULL;
}

static void remember(struct known_devices *known, const struct device_change *change)
{
	struct device_change *entry = find(known, change) ?: append(known->entries, known->count);

	*entry = *change;
}

/* Port 0 stands for the device with all its ports. */
static void forget(struct known_devices *known, uint32_t device_index, uint32_t port)
{
	size_t kept = 0;

	for (size_t i = 0; i < known->count; i++)
		if (known->entries[i].device_index != device_index ||
		    (port && known->entries[i].port != port))
			known->entries[kept++] = known->entries[i];
	known->count = kept;
}

void known_apply(struct known_devices *known, const struct device_change *change)
{
	if (change->type == RDMA_REGISTER_EVENT ||
	    (change->type == RDMA_NETDEV_ATTACH_EVENT && change->netdev_index))
		remember(known, change);
	if (change->has_device &&
	    (change->type == RDMA_UNREGISTER_EVENT || change->type == RDMA_NETDEV_DETACH_EVENT))
		forget(known, change->device_index, change->port);

	for (size_t i = 0; i < known->count; i++) {
		struct device_change *entry = &known->entries[i];

		if (change->type == RDMA_RENAME_EVENT &&
		    entry->device_index == change->device_index)
			memcpy(entry->device_name, change->device_name, sizeof(entry->device_name));
		if (change->type == RDMA_NETDEV_RENAME_EVENT &&
		    entry->netdev_index == change->netdev_index)
			memcpy(entry->netdev_name, change->netdev_name, sizeof(entry->netdev_name));
	}
}

static void load_device(struct known_devices *known, const struct device *device,
			const struct known_devices *earlier, bool asks_ports,
			struct read_errors *read_errors)
{
	const struct device_change *before = known_find_device(earlier, device->index);
	bool is_unchanged = before && !strcmp(before->device_name, device->name);
	struct attrs attrs;
	struct device_change change;

	nldev_parse(&attrs, device->message);
	change = change_from_attrs(RDMA_REGISTER_EVENT, &attrs);
	change.port = 0; /* a device's reply has the number of ports there */
	known_apply(known, &change);

	for (uint32_t number = 1; number <= device->port_count; number++) {
		const struct device_change *former = find(
			earlier,
			&(struct device_change){ .device_index = device->index, .port = number });
		struct port port;
		int err;

		if (!asks_ports && is_unchanged) {
			if (former)
				known_apply(known, former);
			continue;
		}
		err = port_read(&port, device, number, 0, NULL);
		change = change_from_attrs(RDMA_NETDEV_ATTACH_EVENT, &port.reply.attrs);
		port_free(&port);
		read_errors_add(read_errors, device, number, NULL, "the network interface of", err);
		/* A port that does not answer has not lost its interface for that. */
		known_apply(known, err && former ? former : &change);
	}
}

int known_load(struct known_devices *known, struct kernel *kernel,
	       const struct known_devices *earlier, bool asks_ports,
	       struct read_errors *read_errors)
{
	*known = (struct known_devices){ 0 };
	kernel_drop_caches(kernel);
	if (devices_load(kernel))
		return -1;
	for_each_device(device, kernel)
		load_device(known, device, earlier, asks_ports, read_errors);
	return 0;
}

void known_free(struct known_devices *known)
{
	free(known->entries);
	*known = (struct known_devices){ 0 };
}

static const struct device_change *find_unchanged(const struct known_devices *known,
						  const struct device_change *entry)
{
	const struct device_change *found = find(known, entry);

	return found && found->netdev_index == entry->netdev_index ? found : NULL;
}

static struct device_change ending_of(const struct device_change *entry)
{
	struct device_change change = *entry;

	change.type = entry->port ? RDMA_NETDEV_DETACH_EVENT : RDMA_UNREGISTER_EVENT;
	change.netdev_index = 0;
	change.netdev_name[0] = '\0';
	return change;
}

const struct device_change *known_find_device(const struct known_devices *known,
					      uint32_t device_index)
{
	return find(known, &(struct device_change){ .device_index = device_index });
}

const struct device_change *known_find_name(const struct known_devices *known,
					    const char *device_name)
{
	for (size_t i = 0; i < known->count; i++)
		if (!known->entries[i].port && !strcmp(known->entries[i].device_name, device_name))
			return &known->entries[i];
	return NULL;
}

const struct device_change *known_find_netdev(const struct known_devices *known,
					      uint32_t netdev_index)
{
	for (size_t i = 0; i < known->count; i++)
		if (known->entries[i].port && known->entries[i].netdev_index == netdev_index)
			return &known->entries[i];
	return NULL;
}

static const char *own_name(const struct device_change *change)
{
	return change->netdev_index ? change->netdev_name : change->device_name;
}

bool known_has_name(const struct known_devices *known, const struct device_change *rename)
{
	const struct device_change *entry = rename->netdev_index ?
						    known_find_netdev(known, rename->netdev_index) :
						    known_find_device(known, rename->device_index);

	return entry && !strcmp(own_name(entry), own_name(rename));
}

/* In the kernel's form, which for a network interface names no device. */
bool known_renaming(const struct device_change *entry, const char *name,
		    struct device_change *change)
{
	if (entry->port) {
		*change = (struct device_change){ .type = RDMA_NETDEV_RENAME_EVENT,
						  .netdev_index = entry->netdev_index };
		snprintf(change->netdev_name, sizeof(change->netdev_name), "%s", name);
	} else {
		*change = *entry;
		change->type = RDMA_RENAME_EVENT;
		snprintf(change->device_name, sizeof(change->device_name), "%s", name);
	}
	return strcmp(own_name(entry), own_name(change)) != 0;
}

void known_compare(const struct known_devices *before, const struct known_devices *after,
		   change_handler *report, void *context)
{
	struct device_change change;

	/* Backwards, so that a device's ports go before it does. */
	for (size_t i = before->count; i--;) {
		if (!find_unchanged(after, &before->entries[i])) {
			change = ending_of(&before->entries[i]);
			report(&change, context);
		}
	}
	for (size_t i = 0; i < after->count; i++) {
		const struct device_change *entry = &after->entries[i];
		const struct device_change *former = find_unchanged(before, entry);

		if (!former)
			report(entry, context);
		else if (known_renaming(former, own_name(entry), &change))
			report(&change, context);
	}
}

void known_add(struct known_devices *known, const struct device *device,
	       struct read_errors *read_errors, change_handler *report, void *context)
{
	struct known_devices added = { 0 };

	load_device(&added, device, known, true, read_errors);
	for (size_t i = 0; i < added.count; i++) {
		report(&added.entries[i], context);
		known_apply(known, &added.entries[i]);
	}
	known_free(&added);
}

void known_remove(struct known_devices *known, uint32_t device_index, change_handler *report,
		  void *context)
{
	for (size_t i = known->count; i--;) {
		struct device_change ending = ending_of(&known->entries[i]);

		if (ending.device_index == device_index)
			report(&ending, context);
	}
	forget(known, device_index, 0);
}
