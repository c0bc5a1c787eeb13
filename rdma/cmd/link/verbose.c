// SPDX-License-Identifier: GPL-2.0-only
/* What a port is, as a program that opens it would learn; failing that, from sysfs. */
#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

#include "out/diag.h"
#include "cmd/link/verbose.h"
#include "out/print.h"
#include "kernel/sysfs.h"
#include "sys/textfile.h"
#include "kernel/verbs.h"

#define SPEED_NDR 128

/* What is not known is 0 or "". */
struct facts {
	char link_layer[16];
	struct port_rate rate;
	unsigned int mtu, max_mtu;
	struct ibv_gid_entry *gids;
	size_t gid_count;
};

static const struct name link_layers[] = {
	{ IBV_LINK_LAYER_INFINIBAND, "InfiniBand" },
	{ IBV_LINK_LAYER_ETHERNET, "Ethernet" },
	{ 0 },
};

static const struct name gid_types[] = {
	{ IBV_GID_TYPE_IB, "IB" },
	{ IBV_GID_TYPE_ROCE_V1, "RoCEv1" },
	{ IBV_GID_TYPE_ROCE_V2, "RoCEv2" },
	{ 0 },
};

static struct port_rate rate_of(const struct ibv_port_attr *attr)
{
	static const uint8_t lanes_by_width[] = { [1] = 1, [2] = 4, [4] = 8, [8] = 12, [16] = 2 };
	/* One lane at each bit of active_speed. */
	static const struct port_rate speeds[] = {
		{ 2500, 1, "SDR" },    { 5000, 1, "DDR" },   { 10000, 1, "QDR" },
		{ 10000, 1, "FDR10" }, { 14000, 1, "FDR" },  { 25000, 1, "EDR" },
		{ 50000, 1, "HDR" },   { 100000, 1, "NDR" },
	};
	struct port_rate rate = { 0 };

	if (attr->active_speed && attr->active_width < ARRAY_SIZE(lanes_by_width)) {
		rate = speeds[__builtin_ctz(attr->active_speed)];
		rate.lanes = lanes_by_width[attr->active_width];
		rate.megabits *= rate.lanes;
	}
	return rate;
}

static unsigned int mtu_bytes(enum ibv_mtu mtu)
{
	return mtu >= IBV_MTU_256 && mtu <= IBV_MTU_4096 ? 128U << mtu : 0;
}

static void ask_for_gids(struct facts *facts, struct ibv_context *context, uint32_t port)
{
	ssize_t count = -EINVAL;

	/* The table is that of all ports, and EINVAL means that it does not fit. */
	for (size_t room = 64; count == -EINVAL && room <= 1 << 16; room *= 4) {
		facts->gids = resize_array(facts->gids, room, sizeof(*facts->gids));
		count = verbs.query_gid_table(context, facts->gids, room, 0, sizeof(*facts->gids));
	}
	for (ssize_t i = 0; i < count; i++)
		if (facts->gids[i].port_num == port)
			facts->gids[facts->gid_count++] = facts->gids[i];
}

static bool ask_verbs(struct facts *facts, struct ibv_context *context, const struct device *device,
		      uint32_t port)
{
	struct ibv_port_attr attr = { 0 };

	if (port > UINT8_MAX || verbs.query_port(context, port, &attr))
		return false;
	snprintf(facts->link_layer, sizeof(facts->link_layer), "%s",
		 name_of(link_layers, attr.link_layer) ?: "");
	facts->rate = rate_of(&attr);
	/* The field has eight bits, so the kernel reports anything faster as NDR. */
	if (attr.active_speed == SPEED_NDR)
		sysfs_rate(device, port, &facts->rate);
	facts->mtu = mtu_bytes(attr.active_mtu);
	facts->max_mtu = mtu_bytes(attr.max_mtu);
	ask_for_gids(facts, context, port);
	return true;
}

static void read_gid_attributes(struct ibv_gid_entry *entry, const struct device *device)
{
	char text[32];

	textfile_read(text, sizeof(text), SYSFS_PORT "gid_attrs/types/%u", device->name,
		      entry->port_num, entry->gid_index);
	/* sysfs has one name for InfiniBand and RoCE v1. */
	if (!strcmp(device->protocol, "roce"))
		entry->gid_type = strstr(text, "v2") ? IBV_GID_TYPE_ROCE_V2 : IBV_GID_TYPE_ROCE_V1;
	if (!textfile_read(text, sizeof(text), SYSFS_PORT "gid_attrs/ndevs/%u", device->name,
			   entry->port_num, entry->gid_index))
		entry->ndev_ifindex = if_nametoindex(text);
}

static void read_sysfs(struct facts *facts, const struct device *device, uint32_t port)
{
	static const uint8_t unused[GID_SIZE];
	struct ibv_gid_entry entry = { .port_num = port };

	textfile_read(facts->link_layer, sizeof(facts->link_layer), SYSFS_PORT "link_layer",
		      device->name, port);
	sysfs_rate(device, port, &facts->rate);
	for (; !sysfs_gid(device, port, entry.gid_index, entry.gid.raw); entry.gid_index++) {
		if (!memcmp(entry.gid.raw, unused, GID_SIZE))
			continue;
		facts->gids = resize_array(facts->gids, facts->gid_count + 1, sizeof(entry));
		facts->gids[facts->gid_count] = entry;
		read_gid_attributes(&facts->gids[facts->gid_count++], device);
	}
}

static void print_rate(const struct port_rate *rate)
{
	char gigabits[32];

	snprintf(gigabits, sizeof(gigabits), "%g", rate->megabits / 1000.0);
	print_key_as("rate_gbps", "rate ");
	print_numeral(gigabits);
	print_text("Gb/s ");
	print_label("width");
	print_uint(rate->lanes);
	print_text("X ");
	print_string_pair("speed", rate->speed);
}

static void print_gid(const struct ibv_gid_entry *entry)
{
	char text[INET6_ADDRSTRLEN], netdev[IF_NAMESIZE];
	struct in6_addr address;

	memcpy(&address, entry->gid.raw, sizeof(address));
	inet_ntop(AF_INET6, &address, text, sizeof(text));
	print_break();
	print_object_begin();
	print_uint_pair("gid_index", entry->gid_index);
	print_string_pair("gid", text);
	print_string_pair("type", name_of(gid_types, entry->gid_type) ?: "unknown");
	if (entry->gid_type != IBV_GID_TYPE_IB)
		print_string_pair("ip",
				  IN6_IS_ADDR_V4MAPPED(&address) ? strrchr(text, ':') + 1 : text);
	if (if_indextoname(entry->ndev_ifindex, netdev))
		print_string_pair("netdev", netdev);
	print_object_end();
}

static void print_facts(const struct facts *facts, const char *open_error)
{
	print_break();
	if (*facts->link_layer)
		print_string_pair("link_layer", facts->link_layer);
	if (facts->rate.megabits)
		print_rate(&facts->rate);
	if (facts->mtu) {
		print_uint_pair("mtu", facts->mtu);
		print_uint_pair("max_mtu", facts->max_mtu);
	}
	print_flag("can_open", "can_open yes ", !open_error);
	if (open_error) {
		print_key_as("open_error", "can_open no ");
		print_quoted(open_error);
		print_text(" ");
	}
	print_key_as("gids", "");
	print_objects_begin();
	for (size_t i = 0; i < facts->gid_count; i++)
		print_gid(&facts->gids[i]);
	print_objects_end();
}

void link_facts_print(const struct device *device, uint32_t port)
{
	struct facts facts = { 0 };
	const char *open_error;
	struct ibv_context *context = verbs_open(device, &open_error);
	bool is_known = context && ask_verbs(&facts, context, device, port);

	if (context)
		verbs.close_device(context);
	if (!is_known)
		read_sysfs(&facts, device, port);
	print_facts(&facts, open_error);
	free(facts.gids);
}
