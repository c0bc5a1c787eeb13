// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <ifaddrs.h>
#include <infiniband/verbs.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/netdev.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "kernel/verbs.h"
#include "sys/textfile.h"

#define SPEED_NDR 128

/* A table has up to a thousand entries, and fills from its start. */
#define LOOK_AHEAD 8

const struct name port_states[] = {
	{ 0, "NOP" },	 { 1, "DOWN" },		{ 2, "INIT" }, { 3, "ARMED" },
	{ 4, "ACTIVE" }, { 5, "ACTIVE_DEFER" }, { 0 },
};

const struct name port_physical_states[] = {
	{ 0, "NOP" },
	{ 1, "SLEEP" },
	{ 2, "POLLING" },
	{ 3, "DISABLED" },
	{ 4, "PORT_CONFIGURATION_TRAINING" },
	{ 5, "LINK_UP" },
	{ 6, "LINK_ERROR_RECOVER" },
	{ 7, "PHY_TEST" },
	{ 9, "OPA_OFFLINE" },
	{ 11, "OPA_TEST" },
	{ 0 },
};

bool port_is_up(const struct port *port)
{
	uint64_t state = attrs_uint(&port->reply.attrs, ATTR(PORT_STATE));

	return state == IBV_PORT_ACTIVE || state == IBV_PORT_ACTIVE_DEFER;
}

const char *port_netdev(const struct port *port)
{
	return attrs_string(&port->reply.attrs, ATTR(NDEV_NAME));
}

struct port_rate port_rate_of(uint8_t width, uint16_t speed)
{
	static const uint8_t lanes_by_width[] = { [1] = 1, [2] = 4, [4] = 8, [8] = 12, [16] = 2 };
	/* One lane at each bit of active_speed. */
	static const struct port_rate speeds[] = {
		{ 2500, 1, "SDR" },    { 5000, 1, "DDR" },   { 10000, 1, "QDR" },
		{ 10000, 1, "FDR10" }, { 14000, 1, "FDR" },  { 25000, 1, "EDR" },
		{ 50000, 1, "HDR" },   { 100000, 1, "NDR" }, { 200000, 1, "XDR" },
	};
	struct port_rate rate = { 0 };

	if (speed && width < ARRAY_SIZE(lanes_by_width)) {
		rate = speeds[__builtin_ctz(speed)];
		rate.lanes = lanes_by_width[width];
		rate.megabits *= rate.lanes;
	}
	return rate;
}

unsigned int mtu_bytes(unsigned int mtu)
{
	return mtu >= IBV_MTU_256 && mtu <= IBV_MTU_4096 ? 128U << mtu : 0;
}

bool gid_is_used(const union ibv_gid *gid)
{
	return gid->global.subnet_prefix || gid->global.interface_id;
}

static void set_gid(struct port *port, const struct ibv_gid_entry *entry)
{
	while (gid_is_used(&entry->gid) && port->gid_count <= entry->gid_index)
		*append(port->gids, port->gid_count) = (struct ibv_gid_entry){ 0 };
	if (entry->gid_index < port->gid_count)
		port->gids[entry->gid_index] = *entry;
}

static bool ask_for_gids(struct port *port, const struct device *device,
			 struct ibv_context *context, uint32_t number)
{
	struct ibv_gid_entry *all = NULL;
	ssize_t count = -EINVAL;

	/* The table is that of all ports, and EINVAL means that it does not fit. */
	for (size_t room = 64; count == -EINVAL && room <= 1 << 16; room *= 4) {
		all = resize_array(all, room, sizeof(*all));
		count = verbs.query_gid_table(context, all, room, 0, sizeof(*all));
	}
	for (ssize_t i = 0; i < count; i++)
		if (all[i].port_num == number && gid_is_assigned(device, all[i].gid.raw))
			set_gid(port, &all[i]);
	free(all);
	return count >= 0;
}

static bool ask_verbs(struct port *port, const struct device *device, uint32_t number)
{
	static const struct name link_layers[] = { { IBV_LINK_LAYER_INFINIBAND, "InfiniBand" },
						   { IBV_LINK_LAYER_ETHERNET, "Ethernet" },
						   { 0 } };
	struct ibv_port_attr attr = { 0 };
	const char *reason;
	struct ibv_context *context = verbs_open(device, &reason);
	bool answers = context && number <= UINT8_MAX && !verbs.query_port(context, number, &attr);

	snprintf(port->open_error, sizeof(port->open_error), "%s", reason ?: "");
	if (answers) {
		snprintf(port->link_layer, sizeof(port->link_layer), "%s",
			 name_of(link_layers, attr.link_layer) ?: "");
		port->rate = port_rate_of(attr.active_width, attr.active_speed);
		/* The field has eight bits, so the kernel reports anything faster as NDR. */
		if (attr.active_speed == SPEED_NDR)
			sysfs_rate(device, number, &port->rate);
		port->mtu = mtu_bytes(attr.active_mtu);
		port->max_mtu = mtu_bytes(attr.max_mtu);
		answers = ask_for_gids(port, device, context, number);
	}
	if (context)
		verbs.close_device(context);
	return answers;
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

static void read_gids(struct port *port, const struct device *device, uint32_t number,
		      uint32_t first, bool to_the_end, bool with_attributes)
{
	for (uint32_t index = first; to_the_end || index < port->gid_count + LOOK_AHEAD; index++) {
		struct ibv_gid_entry entry = { .gid_index = index, .port_num = number };

		if (sysfs_gid(device, number, index, entry.gid.raw))
			return;
		if (with_attributes && gid_is_used(&entry.gid))
			read_gid_attributes(&entry, device);
		set_gid(port, &entry);
	}
}

static void read_pkeys(struct port *port, const struct device *device, uint32_t number,
		       size_t first, bool to_the_end)
{
	uint16_t pkey;

	for (size_t index = first; (to_the_end || index < port->pkey_count + LOOK_AHEAD) &&
				   !sysfs_pkey(device, number, index, &pkey);
	     index++) {
		/* The top bit is only the kind of membership. */
		pkey = pkey & 0x7fff ? pkey : 0;
		while (pkey && port->pkey_count <= index)
			*append(port->pkeys, port->pkey_count) = 0;
		if (index < port->pkey_count)
			port->pkeys[index] = pkey;
	}
}

/* An entry that cannot be read, as during a rename, counts as unchanged. */
static void copy_tables(struct port *port, const struct port *earlier)
{
	port->gid_count = earlier->gid_count;
	port->gids = copy_of(earlier->gids, port->gid_count * sizeof(*port->gids));
	port->pkey_count = earlier->pkey_count;
	port->pkeys = copy_of(earlier->pkeys, port->pkey_count * sizeof(*port->pkeys));
}

/* The kernel gives a GID's interface by name or index, but not the namespace in which those hold. */
static int forget_foreign_netdevs(struct port *port)
{
	struct ifaddrs *all = NULL;

	for_each_in(entry, port->gids, port->gid_count) {
		if (entry->ndev_ifindex && !all && getifaddrs(&all))
			return -errno;
		if (entry->ndev_ifindex &&
		    !netdev_has_gid(all, entry->ndev_ifindex, entry->gid.raw))
			entry->ndev_ifindex = 0;
	}
	freeifaddrs(all);
	return 0;
}

static void read_sysfs(struct port *port, const struct device *device, uint32_t number,
		       unsigned int parts, const struct port *earlier)
{
	if (parts)
		port->sysfs_error = sysfs_check_port(device, number);
	if (earlier)
		copy_tables(port, earlier);
	if (parts & (PORT_LINK | PORT_AS_OPENED)) {
		textfile_read(port->link_layer, sizeof(port->link_layer), SYSFS_PORT "link_layer",
			      device->name, number);
		sysfs_rate(device, number, &port->rate);
	}
	if (parts & (PORT_TYPED_GIDS | PORT_AS_OPENED))
		read_gids(port, device, number, 0, true, true);
	else if (parts & PORT_TABLES)
		read_gids(port, device, number, 0, false, false);
}

int port_read(struct port *port, const struct device *device, uint32_t number, unsigned int parts,
	      const struct port *earlier)
{
	int err;

	*port = (struct port){ 0 };
	err = nldev_get_kept(device_request(device, number, RDMA_NLDEV_CMD_PORT_GET), &port->reply);
	if (err)
		return err;
	if (!(parts & PORT_AS_OPENED && ask_verbs(port, device, number)))
		read_sysfs(port, device, number, parts, earlier);
	if (parts & PORT_TABLES)
		read_pkeys(port, device, number, 0, false);
	return forget_foreign_netdevs(port);
}

void port_read_table_ends(struct port *port, const struct device *device, uint32_t number)
{
	read_gids(port, device, number, port->gid_count + LOOK_AHEAD, true, false);
	read_pkeys(port, device, number, port->pkey_count + LOOK_AHEAD, true);
}

void port_update_gids(struct port *port, const struct device *device, uint32_t number,
		      const struct port *earlier)
{
	const struct nlmsghdr *reply = earlier->reply.message;

	*port = (struct port){ .reply.message = copy_of(reply, reply->nlmsg_len),
			       .sysfs_error = sysfs_check_port(device, number) };
	nldev_parse(&port->reply.attrs, port->reply.message);
	copy_tables(port, earlier);
	read_gids(port, device, number, 0, false, false);
}

void port_free(struct port *port)
{
	free(port->reply.message);
	free(port->gids);
	free(port->pkeys);
}

const struct name gid_types[] = {
	{ IBV_GID_TYPE_IB, "IB" },
	{ IBV_GID_TYPE_ROCE_V1, "RoCEv1" },
	{ IBV_GID_TYPE_ROCE_V2, "RoCEv2" },
	{ 0 },
};
