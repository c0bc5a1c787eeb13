// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/device.h"
#include "kernel/schema.h"

/* On success, @device has a copy of @message. */
static int parse_device(struct device *device, struct kernel *kernel,
			const struct nlmsghdr *message)
{
	struct nlmsghdr *copy = copy_of(message, message->nlmsg_len);
	struct attrs attrs;

	if (nldev_parse(&attrs, copy) || !attrs_get(&attrs, ATTR(DEV_INDEX)) ||
	    !attrs_get(&attrs, ATTR(DEV_NAME)) ||
	    attrs_uint(&attrs, ATTR(PORT_INDEX)) > DEVICE_MAX_PORTS) {
		free(copy);
		return -EBADMSG;
	}

	*device = (struct device){
		.kernel = kernel,
		.index = attrs_uint(&attrs, ATTR(DEV_INDEX)),
		.port_count = attrs_uint(&attrs, ATTR(PORT_INDEX)),
		.name = attrs_string(&attrs, ATTR(DEV_NAME)),
		.protocol = attrs_string(&attrs, ATTR(DEV_PROTOCOL)) ?: "",
		.message = copy,
	};
	return 0;
}

static int add_device(const struct nlmsghdr *message, void *context)
{
	struct kernel *kernel = context;
	struct device device;
	int err = parse_device(&device, kernel, message);

	if (!err)
		*append(kernel->devices, kernel->device_count) = device;
	return err;
}

static void free_devices(struct kernel *kernel)
{
	while (kernel->device_count)
		free(kernel->devices[--kernel->device_count].message);
	free(kernel->devices);
	kernel->devices = NULL;
	kernel->confirmed_device = NULL;
}

int devices_read(struct kernel *kernel)
{
	int err;

	if (kernel->has_devices)
		return 0;
	free_devices(kernel);
	err = nldev_dump(nldev_request(kernel, RDMA_NLDEV_CMD_GET), add_device, kernel);
	if (err)
		kernel_drop_caches(kernel);
	kernel->has_devices = !err;
	return err;
}

static int update_device(const struct nlmsghdr *message, void *context)
{
	struct device *device = context;
	struct nlmsghdr *former = device->message;
	int err = parse_device(device, device->kernel, message);

	if (!err)
		free(former);
	return err;
}

bool devices_confirm(struct kernel *kernel, const char *name, size_t length)
{
	struct device *device = (struct device *)devices_find(kernel, name, length);

	if (!device || kernel->has_devices || device == kernel->confirmed_device)
		return device != NULL;
	if (nldev_talk(device_request(device, 0, RDMA_NLDEV_CMD_GET), update_device, device) ||
	    devices_find(kernel, name, length) != device)
		return false;
	kernel->confirmed_device = device;
	return true;
}

void kernel_end_command(struct kernel *kernel)
{
	kernel->has_devices = false;
	kernel->confirmed_device = NULL;
	id_map_free(&kernel->process_names, free);
	id_map_free(&kernel->jobs, free);
	id_map_free(&kernel->owners, free);
	if (kernel->verbs_devices)
		kernel->free_verbs_devices(kernel->verbs_devices);
	kernel->verbs_devices = NULL;
}

void kernel_drop_caches(struct kernel *kernel)
{
	kernel_end_command(kernel);
	free_devices(kernel);
}

const struct device *devices_find(const struct kernel *kernel, const char *name, size_t length)
{
	for_each_device(device, kernel)
		if (!strncmp(device->name, name, length) && !device->name[length])
			return device;
	return NULL;
}

const struct device *devices_find_index(const struct kernel *kernel, uint32_t index)
{
	for_each_device(device, kernel)
		if (device->index == index)
			return device;
	return NULL;
}

struct nlmsghdr *device_request(const struct device *device, uint32_t port, unsigned int command)
{
	struct nlmsghdr *request = nldev_request(device->kernel, command);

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

bool device_has_changed(const struct device *device)
{
	struct attrs reply;
	int err = nldev_get(device_request(device, 0, RDMA_NLDEV_CMD_GET), &reply);

	return err == -EINVAL ||
	       (!err && strcmp(attrs_string(&reply, ATTR(DEV_NAME)) ?: "", device->name) != 0);
}
