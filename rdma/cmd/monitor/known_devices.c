// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "out/diag.h"
#include "cmd/monitor/known_devices.h"

static struct event *find(const struct state *state, const struct event *event)
{
	for (size_t i = 0; i < state->count; i++)
		if (state->fact[i].device_index == event->device_index &&
		    state->fact[i].port == event->port)
			return &state->fact[i];
	return NULL;
}

static void remember(struct state *state, const struct event *event)
{
	struct event *fact = find(state, event);

	if (!fact) {
		state->fact = resize_array(state->fact, state->count + 1, sizeof(*fact));
		fact = &state->fact[state->count++];
	}
	*fact = *event;
}

/* Port 0 stands for the device with all its ports. */
static void forget(struct state *state, uint32_t device_index, uint32_t port)
{
	size_t kept = 0;

	for (size_t i = 0; i < state->count; i++)
		if (state->fact[i].device_index != device_index ||
		    (port && state->fact[i].port != port))
			state->fact[kept++] = state->fact[i];
	state->count = kept;
}

void state_apply(struct state *state, const struct event *event)
{
	if (event->type == RDMA_REGISTER_EVENT ||
	    (event->type == RDMA_NETDEV_ATTACH_EVENT && event->netdev_index))
		remember(state, event);
	if (event->has_device &&
	    (event->type == RDMA_UNREGISTER_EVENT || event->type == RDMA_NETDEV_DETACH_EVENT))
		forget(state, event->device_index, event->port);

	for (size_t i = 0; i < state->count; i++) {
		struct event *fact = &state->fact[i];

		if (event->type == RDMA_RENAME_EVENT && fact->device_index == event->device_index)
			memcpy(fact->device_name, event->device_name, sizeof(fact->device_name));
		if (event->type == RDMA_NETDEV_RENAME_EVENT &&
		    fact->netdev_index == event->netdev_index)
			memcpy(fact->netdev_name, event->netdev_name, sizeof(fact->netdev_name));
	}
}

static void load_device(struct state *state, const struct device *device)
{
	struct attrs attrs;
	struct event event;

	nldev_parse(&attrs, device->message);
	event = event_from_attrs(RDMA_REGISTER_EVENT, &attrs);
	event.port = 0; /* a device's reply has the number of ports there */
	state_apply(state, &event);

	for (uint32_t port = 1; port <= device->port_count; port++) {
		if (nldev_get(device_request(device, port, RDMA_NLDEV_CMD_PORT_GET), &attrs))
			continue;
		event = event_from_attrs(RDMA_NETDEV_ATTACH_EVENT, &attrs);
		state_apply(state, &event);
	}
}

int state_load(struct state *state)
{
	const struct device *device;
	const struct devices *devices;

	*state = (struct state){ 0 };
	devices_forget();
	devices = devices_get();
	if (!devices)
		return -1;
	for_each_device(device, devices)
		load_device(state, device);
	return 0;
}

void state_free(struct state *state)
{
	free(state->fact);
	*state = (struct state){ 0 };
}

static const struct event *find_unchanged(const struct state *state, const struct event *fact)
{
	const struct event *found = find(state, fact);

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

const struct event *state_find_device(const struct state *state, uint32_t device_index)
{
	return find(state, &(struct event){ .device_index = device_index });
}

const struct event *state_find_name(const struct state *state, const char *device_name)
{
	for (size_t i = 0; i < state->count; i++)
		if (!state->fact[i].port && !strcmp(state->fact[i].device_name, device_name))
			return &state->fact[i];
	return NULL;
}

const struct event *state_find_netdev(const struct state *state, uint32_t netdev_index)
{
	for (size_t i = 0; i < state->count; i++)
		if (state->fact[i].port && state->fact[i].netdev_index == netdev_index)
			return &state->fact[i];
	return NULL;
}

static const char *own_name(const struct event *event)
{
	return event->netdev_index ? event->netdev_name : event->device_name;
}

bool state_knows_name(const struct state *state, const struct event *rename)
{
	const struct event *fact = rename->netdev_index ?
					   state_find_netdev(state, rename->netdev_index) :
					   state_find_device(state, rename->device_index);

	return fact && !strcmp(own_name(fact), own_name(rename));
}

/* In the kernel's form, which for a network interface names no device. */
bool state_renaming(const struct event *fact, const char *name, struct event *event)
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

void state_compare(const struct state *before, const struct state *after,
		   void (*report)(const struct event *event))
{
	struct event event;

	/* Backwards, so that a device's ports go before it does. */
	for (size_t i = before->count; i--;) {
		if (!find_unchanged(after, &before->fact[i])) {
			event = ending_of(&before->fact[i]);
			report(&event);
		}
	}
	for (size_t i = 0; i < after->count; i++) {
		const struct event *fact = &after->fact[i];
		const struct event *known = find_unchanged(before, fact);

		if (!known)
			report(fact);
		else if (state_renaming(known, own_name(fact), &event))
			report(&event);
	}
}
