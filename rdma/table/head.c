// SPDX-License-Identifier: GPL-2.0-only
#include "print/print.h"
#include "table/head.h"

void print_index_head(const struct device *device)
{
	print_key_as("ifindex", "");
	print_uint(device->index);
	print_key_as("ifname", ": ");
	print_string(device->name);
	print_text(": ");
}

void print_dev_head(const struct device *device)
{
	print_json_uint("ifindex", device->index);
	print_key_as("ifname", "dev ");
	print_string(device->name);
	print_text(" ");
}

void print_link_head(const struct device *device, uint32_t port)
{
	print_json_uint("ifindex", device->index);
	print_link_head_unindexed(device, port);
}

void print_link_head_unindexed(const struct device *device, uint32_t port)
{
	print_key_as("ifname", "link ");
	print_string(device->name);
	if (port) {
		print_key_as("port", "/");
		print_uint(port);
	}
	print_text(port ? " " : "/- ");
}
