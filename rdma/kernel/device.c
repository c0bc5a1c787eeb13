// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "out/diag.h"
#include "kernel/device.h"

static struct devices known;
static bool is_loaded;

static int add_device(const struct nlmsghdr *message, void *context)
{
	struct nlmsghdr *copy = resize_array(NULL, message->nlmsg_len, 1);
	struct devices *devices = context;
	struct attrs attrs;

	memcpy(copy, message, message->nlmsg_len);
	if (nldev_parse(&attrs, copy) || !attrs_get(&attrs, ATTR(DEV_INDEX)) ||
	    !attrs_get(&attrs, ATTR(DEV_NAME)) ||
	    attrs_uint(&attrs, ATTR(PORT_INDEX)) > DEVICE_MAX_PORTS) {
		free(copy);
		return -EBADMSG;
	}

	devices->device = resize_array(devices->device, devices->count + 1, sizeof(struct device));
	devices->device[devices->count++] = (struct device){
		.index = attrs_uint(&attrs, ATTR(DEV_INDEX)),
		.port_count = attrs_uint(&attrs, ATTR(PORT_INDEX)),
		.name = attrs_string(&attrs, ATTR(DEV_NAME)),
		.protocol = attrs_string(&attrs, ATTR(DEV_PROTOCOL)) ?: "",
		.message = copy,
	};
	return 0;
}

const struct devices *devices_get(void)
{
	int err;

	if (is_loaded)
		return &known;
	if (nldev_connect())
		return NULL;
	err = nldev_dump(nldev_request(RDMA_NLDEV_CMD_GET), add_device, &known);
	if (err) {
		devices_forget();
		nldev_fail(err, NULL, "list the devices");
		return NULL;
	}
	is_loaded = true;
	return &known;
}

void devices_forget(void)
{
	while (known.count)
		free(known.device[--known.count].message);
	free(known.device);
	known.device = NULL;
	is_loaded = false;
}

const struct device *devices_find(const struct devices *devices, const char *name)
{
	const struct device *device;

	for_each_device(device, devices)
		if (!strcmp(device->name, name))
			return device;
	return NULL;
}

const struct device *devices_find_index(const struct devices *devices, uint32_t index)
{
	const struct device *device;

	for_each_device(device, devices)
		if (device->index == index)
			return device;
	return NULL;
}

struct nlmsghdr *device_request(const struct device *device, uint32_t port, unsigned int command)
{
	struct nlmsghdr *request = nldev_request(command);

	mnl_attr_put_u32(request, ATTR(DEV_INDEX), device->index);
	if (port)
		mnl_attr_put_u32(request, ATTR(PORT_INDEX), port);
	return request;
}

bool device_is_gone(const struct device *device)
{
	struct attrs reply;

	return nldev_get(device_request(device, 0, RDMA_NLDEV_CMD_GET), &reply) == -EINVAL;
}
