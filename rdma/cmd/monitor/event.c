// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "base/names.h"
#include "cmd/monitor/event.h"
#include "kernel/schema.h"
#include "print/print.h"
#include "print/timestamp.h"
#include "sys/loop.h"

static const struct name event_types[] = {
	{ RDMA_REGISTER_EVENT, "[REGISTER]" },
	{ RDMA_UNREGISTER_EVENT, "[UNREGISTER]" },
	{ RDMA_NETDEV_ATTACH_EVENT, "[NETDEV_ATTACH]" },
	{ RDMA_NETDEV_DETACH_EVENT, "[NETDEV_DETACH]" },
	{ RDMA_RENAME_EVENT, "[RENAME]" },
	{ RDMA_NETDEV_RENAME_EVENT, "[NETDEV_RENAME]" },
	{ 0 },
};

struct event event_from_attrs(unsigned int type, const struct attrs *attrs)
{
	struct event event = {
		.type = type,
		.has_device = attrs_get(attrs, ATTR(DEV_INDEX)),
		.device_index = attrs_uint(attrs, ATTR(DEV_INDEX)),
		.port = attrs_uint(attrs, ATTR(PORT_INDEX)),
		.netdev_index = attrs_uint(attrs, ATTR(NDEV_INDEX)),
	};

	snprintf(event.device_name, sizeof(event.device_name), "%s",
		 attrs_string(attrs, ATTR(DEV_NAME)) ?: "");
	snprintf(event.netdev_name, sizeof(event.netdev_name), "%s",
		 attrs_string(attrs, ATTR(NDEV_NAME)) ?: "");
	return event;
}

static void print_number(const char *key, const char *label, bool present, uint32_t number)
{
	if (present) {
		print_key_as(key, label);
		print_uint(number);
	}
}

static void print_name(const char *key, const char *label, const char *name)
{
	if (*name) {
		print_key_as(key, label);
		print_string(name);
	}
}

void event_begin(const char *type, uint64_t age_ns)
{
	print_row_begin();
	if (print_style.timestamps) {
		print_dated_timestamp(clock_ns(CLOCK_REALTIME) - age_ns);
		print_text(" ");
	}
	print_name("event_type", "", type);
	print_text("\t");
}

void event_begin_at(const char *type, const struct event *place)
{
	event_begin(type, 0);
	print_number("rdma_index", "dev ", place->has_device, place->device_index);
	print_name("rdma_dev", place->has_device ? " " : "dev ? ", place->device_name);
	print_number("port", " port ", place->port, place->port);
	print_number("netdev_idx", " netdev ", place->netdev_index, place->netdev_index);
	print_name("netdev_name", " ", place->netdev_name);
}

void event_print(const struct event *event)
{
	char unknown[sizeof("[UNKNOWN 0xffffffff]")];

	snprintf(unknown, sizeof(unknown), "[UNKNOWN 0x%02x]", event->type);
	event_begin_at(name_of(event_types, event->type) ?: unknown, event);
	print_row_end();
}
