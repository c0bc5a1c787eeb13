// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/device.h"
#include "kernel/schema.h"
#include "kernel/verbs.h"

static int add_device(const struct nlmsghdr *message, void *context)
{
	struct nlmsghdr *copy = copy_of(message, message->nlmsg_len);
	struct kernel *kernel = context;
	struct attrs attrs;

	if (nldev_parse(&attrs, copy) || !attrs_get(&attrs, ATTR(DEV_INDEX)) ||
	    !attrs_get(&attrs, ATTR(DEV_NAME)) ||
	    attrs_uint(&attrs, ATTR(PORT_INDEX)) > DEVICE_MAX_PORTS) {
		free(copy);
		return -EBADMSG;
	}

	*append(kernel->devices, kernel->device_count) = (struct device){
		.kernel = kernel,
		.index = attrs_uint(&attrs, ATTR(DEV_INDEX)),
		.port_count = attrs_uint(&attrs, ATTR(PORT_INDEX)),
		.name = attrs_string(&attrs, ATTR(DEV_NAME)),
		.protocol = attrs_string(&attrs, ATTR(DEV_PROTOCOL)) ?: "",
		.message = copy,
	};
	return 0;
}

int devices_read(struct kernel *kernel)
{
	int err;

	if (kernel->has_devices)
		return 0;
	err = nldev_dump(nldev_request(kernel, RDMA_NLDEV_CMD_GET), add_device, kernel);
	if (err)
		kernel_drop_caches(kernel);
	kernel->has_devices = !err;
	return err;
}

void kernel_drop_caches(struct kernel *kernel)
{
	while (kernel->device_count)
		free(kernel->devices[--kernel->device_count].message);
	free(kernel->devices);
	kernel->devices = NULL;
	kernel->has_devices = false;
	id_map_free(&kernel->process_names, free);
	id_map_free(&kernel->owners, free);
	if (kernel->verbs_devices)
		verbs.free_device_list(kernel->verbs_devices);
	kernel->verbs_devices = NULL;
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
