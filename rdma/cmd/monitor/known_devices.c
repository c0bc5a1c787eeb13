// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/monitor/known_devices.h"
#include "kernel/port.h"
#include "scope/scope.h"
#include "uapi/rdma/nldev.h"

static struct event *find(const struct known_devices *known, const struct event *event)
{
	for (size_t i = 0; i < known->count; i++)
		if (known->fact[i].device_index == event->device_index &&
		    known->fact[i].port == event->port)
			return &known->fact[i];
	return NULL;
}

static void remember(struct known_devices *known, const struct event *event)
{
	struct event *fact = find(known, event);

	if (!fact) {
		fact = append(known->fact, known->count);
	}
	*fact = *event;
}

/* Port 0 stands for the device with all its ports. */
static void forget(struct known_devices *known, uint32_t device_index, uint32_t port)
{
	size_t kept = 0;

	for (size_t i = 0; i < known->count; i++)
		if (known->fact[i].device_index != device_index ||
		    (port && known->fact[i].port != port))
			known->fact[kept++] = known->fact[i];
	known->count = kept;
}

void known_apply(struct known_devices *known, const struct event *event)
{
	if (event->type == RDMA_REGISTER_EVENT ||
	    (event->type == RDMA_NETDEV_ATTACH_EVENT && event->netdev_index))
		remember(known, event);
	if (event->has_device &&
	    (event->type == RDMA_UNREGISTER_EVENT || event->type == RDMA_NETDEV_DETACH_EVENT))
		forget(known, event->device_index, event->port);

	for (size_t i = 0; i < known->count; i++) {
		struct event *fact = &known->fact[i];

		if (event->type == RDMA_RENAME_EVENT && fact->device_index == event->device_index)
			memcpy(fact->device_name, event->device_name, sizeof(fact->device_name));
		if (event->type == RDMA_NETDEV_RENAME_EVENT &&
		    fact->netdev_index == event->netdev_index)
			memcpy(fact->netdev_name, event->netdev_name, sizeof(fact->netdev_name));
	}
}

static void load_device(struct known_devices *known, const struct device *device,
			const struct known_devices *earlier, bool asks_ports,
			struct read_errors *read_errors)
{
	const struct event *before = known_find_device(earlier, device->index);
	bool is_unchanged = before && !strcmp(before->device_name, device->name);
	struct attrs attrs;
	struct event event;

	nldev_parse(&attrs, device->message);
	event = event_from_attrs(RDMA_REGISTER_EVENT, &attrs);
	event.port = 0; /* a device's reply has the number of ports there */
	known_apply(known, &event);

	for (uint32_t number = 1; number <= device->port_count; number++) {
		const struct event *former = find(
			earlier, &(struct event){ .device_index = device->index, .port = number });
		struct port port;
		int err;

		if (!asks_ports && is_unchanged) {
			if (former)
				known_apply(known, former);
			continue;
		}
		err = port_read(&port, device, number, 0, NULL);
		event = event_from_attrs(RDMA_NETDEV_ATTACH_EVENT, &port.reply.attrs);
		port_free(&port);
		if (err && (err != -EINVAL || !device_is_gone(device)))
			read_errors_add(read_errors, device, number, NULL,
					"the network interface of", err);
		/* A port that does not answer has not lost its interface for that. */
		known_apply(known, err && former ? former : &event);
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
	free(known->fact);
	*known = (struct known_devices){ 0 };
}

static const struct event *find_unchanged(const struct known_devices *known,
					  const struct event *fact)
{
	const struct event *found = find(known, fact);

	return found && found->netdev_index == fact->netdev_index ? found : NULL;
}

static struct event ending_of(const struct event *fact)
{
	struct event event = *fact;

	event.type = fact->port ? RDMA_NETDEV_DETACH_EVENT : RDMA_UNREGISTER_EVENT;
	event.netdev_index = 0;
	event.netdev_name[0] = '\0';
	return event;
}

const struct event *known_find_device(const struct known_devices *known, uint32_t device_index)
{
	return find(known, &(struct event){ .device_index = device_index });
}

const struct event *known_find_name(const struct known_devices *known, const char *device_name)
{
	for (size_t i = 0; i < known->count; i++)
		if (!known->fact[i].port && !strcmp(known->fact[i].device_name, device_name))
			return &known->fact[i];
	return NULL;
}

const struct event *known_find_netdev(const struct known_devices *known, uint32_t netdev_index)
{
	for (size_t i = 0; i < known->count; i++)
		if (known->fact[i].port && known->fact[i].netdev_index == netdev_index)
			return &known->fact[i];
	return NULL;
}

static const char *own_name(const struct event *event)
{
	return event->netdev_index ? event->netdev_name : event->device_name;
}

bool known_has_name(const struct known_devices *known, const struct event *rename)
{
	const struct event *fact = rename->netdev_index ?
					   known_find_netdev(known, rename->netdev_index) :
					   known_find_device(known, rename->device_index);

	return fact && !strcmp(own_name(fact), own_name(rename));
}

/* In the kernel's form, which for a network interface names no device. */
bool known_renaming(const struct event *fact, const char *name, struct event *event)
{
	if (fact->port) {
		*event = (struct event){ .type = RDMA_NETDEV_RENAME_EVENT,
					 .netdev_index = fact->netdev_index };
		snprintf(event->netdev_name, sizeof(event->netdev_name), "%s", name);
	} else {
		*event = *fact;
		event->type = RDMA_RENAME_EVENT;
		snprintf(event->device_name, sizeof(event->device_name), "%s", name);
	}
	return strcmp(own_name(fact), own_name(event)) != 0;
}

void known_compare(const struct known_devices *before, const struct known_devices *after,
		   event_handler *report, void *context)
{
	struct event event;

	/* Backwards, so that a device's ports go before it does. */
	for (size_t i = before->count; i--;) {
		if (!find_unchanged(after, &before->fact[i])) {
			event = ending_of(&before->fact[i]);
			report(&event, context);
		}
	}
	for (size_t i = 0; i < after->count; i++) {
		const struct event *fact = &after->fact[i];
		const struct event *former = find_unchanged(before, fact);

		if (!former)
			report(fact, context);
		else if (known_renaming(former, own_name(fact), &event))
			report(&event, context);
	}
}

void known_add(struct known_devices *known, const struct device *device,
	       struct read_errors *read_errors, event_handler *report, void *context)
{
	struct known_devices added = { 0 };

	load_device(&added, device, known, true, read_errors);
	for (size_t i = 0; i < added.count; i++) {
		report(&added.fact[i], context);
		known_apply(known, &added.fact[i]);
	}
	known_free(&added);
}

void known_remove(struct known_devices *known, uint32_t device_index, event_handler *report,
		  void *context)
{
	for (size_t i = known->count; i--;) {
		struct event ending = ending_of(&known->fact[i]);

		if (ending.device_index == device_index)
			report(&ending, context);
	}
	forget(known, device_index, 0);
}
