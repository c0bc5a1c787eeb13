// SPDX-License-Identifier: GPL-2.0-only
/* What -v adds to a link. */
#include <arpa/inet.h>
#include <net/if.h>
#include <stdio.h>

#include "cmd/link/link.h"
#include "mad/address.h"
#include "print/print.h"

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

static void print_gid_entry(const struct ibv_gid_entry *entry)
{
	char text[INET6_ADDRSTRLEN], netdev[IF_NAMESIZE];

	print_break();
	print_object_begin();
	print_uint_pair("gid_index", entry->gid_index);
	print_string_pair("gid", inet_ntop(AF_INET6, entry->gid.raw, text, sizeof(text)));
	print_string_pair("type", name_of(gid_types, entry->gid_type) ?: "unknown");
	if (entry->gid_type != IBV_GID_TYPE_IB)
		print_string_pair("ip", gid_text(text, entry->gid.raw));
	if (if_indextoname(entry->ndev_ifindex, netdev))
		print_string_pair("netdev", netdev);
	print_object_end();
}

void link_print_verbose(const struct port *port)
{
	print_break();
	if (*port->link_layer)
		print_string_pair("link_layer", port->link_layer);
	if (port->rate.megabits)
		print_rate(&port->rate);
	if (port->mtu) {
		print_uint_pair("mtu", port->mtu);
		print_uint_pair("max_mtu", port->max_mtu);
	}
	print_flag("can_open", "can_open yes ", !*port->open_error);
	if (*port->open_error) {
		print_key_as("open_error", "can_open no ");
		print_quoted(port->open_error);
		print_text(" ");
	}
	print_key_as("gids", "");
	print_objects_begin();
	for (size_t i = 0; i < port->gid_count; i++)
		if (gid_is_used(&port->gids[i].gid))
			print_gid_entry(&port->gids[i]);
	print_objects_end();
}
